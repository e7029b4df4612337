package dev.farjoin.bench;

import static dev.farjoin.testing.Jdbc.rows;
import static dev.farjoin.testing.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.farjoin.testing.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;

/** Work that outgrows the limits which {@code ./bench memory} gives this JVM, with no relay. */
final class LittleMemory {
  private static final List<Integer> MILLIONS = List.of(5, 10, 20);
  private static final List<String> CASES = List.of("copy", "copy-to-directory", "join");

  private LittleMemory() {}

  static Table measure(Workspace workspace, String cases) throws Exception {
    System.err.printf(
        "Heap %d MB, local work %s%n",
        Runtime.getRuntime().maxMemory() >> 20, System.getProperty("farjoin.memory"));
    Table table = new Table("Case", "Rows", "Seconds", "Time a row ÷ the smallest size's");
    for (String name : CASES) {
      double first = 0;
      for (int millions : MILLIONS) {
        if (!name.matches(cases) && !(name + "-" + millions).matches(cases)) {
          continue;
        }
        long rows = workspace.scaled(millions);
        Path directory = Files.createTempDirectory(workspace.files(), "database");
        try (Connection farjoin =
            DriverManager.getConnection(
                "jdbc:farjoin:" + (name.endsWith("directory") ? directory : "mem:"))) {
          run(
              farjoin,
              workspace.link("sales", Server.READER, workspace.port()),
              workspace.link("crm", Server.READER, workspace.port()));
          String source = workspace.events(rows);
          double seconds =
              name.equals("join") ? join(farjoin, source, rows) : copy(farjoin, source, rows);
          first = first == 0 ? seconds / rows : first;
          table.add(name, rows, seconds, seconds / rows / first);
          System.err.println(name + " of " + rows + " rows is right");
        } finally {
          MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        }
      }
    }
    return table;
  }

  private static double copy(Connection farjoin, String source, long rows) throws Exception {
    double seconds =
        Clock.seconds(
            () -> run(farjoin, "CREATE TABLE staging AS SELECT * FROM " + source + "@sales"));
    assertThat(rows(farjoin, "SELECT COUNT(*), SUM(id), SUM(LENGTH(note)) FROM staging"))
        .containsExactly(rows + " " + rows * (rows + 1) / 2 + " " + rows * 96);
    return seconds;
  }

  /** Needs both sides' notes. Each pair comes twice, once each way, so half of the rows count. */
  private static double join(Connection farjoin, String source, long rows) throws Exception {
    String query =
        ("SELECT COUNT(*), COUNT(CASE WHEN a.note < b.note THEN 1 END)"
                + " FROM %1$s@sales a JOIN %1$s@crm b ON b.id = a.partner")
            .formatted(source);
    return Clock.seconds(
        () -> assertThat(rows(farjoin, query)).containsExactly(rows + " " + rows / 2));
  }
}
