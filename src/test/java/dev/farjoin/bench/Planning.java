package dev.farjoin.bench;

import static dev.farjoin.testing.Jdbc.rows;
import static dev.farjoin.testing.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import dev.farjoin.testing.Program;
import dev.farjoin.testing.Server;
import dev.farjoin.testing.Tpch;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** EXPLAIN of a join of many tables, dealt in turn to three links; each shape in a new JVM. */
final class Planning {
  private static final int TABLES = 30;
  private static final int REPEATS = 5;

  /** Holds a password, so it is not an argument. */
  private static final String LINKS = "BENCH_LINKS";

  private enum Shape {
    CHAIN,
    STAR,
    CLIQUE;

    boolean joins(int earlier, int later) {
      return switch (this) {
        case CHAIN -> later == earlier + 1;
        case STAR -> earlier == 0;
        case CLIQUE -> true;
      };
    }
  }

  private Planning() {}

  /** Tables of many sizes, each with a column for each of the others. */
  static void load(Workspace workspace) throws SQLException {
    try (Connection postgres = workspace.connect()) {
      for (int table = 0; table < TABLES; table++) {
        StringJoiner columns = new StringJoiner(", ");
        for (int other = 0; other < TABLES; other++) {
          columns.add("1 + id %% %d AS to%d".formatted(Math.min(size(table), size(other)), other));
        }
        if (rows(postgres, "SELECT 1 FROM pg_tables WHERE tablename = 'node" + table + "'")
            .isEmpty()) {
          run(
              postgres,
              ("CREATE TABLE node%1$d AS SELECT id, %2$s FROM generate_series(1, %3$d) id;"
                      + " ALTER TABLE node%1$d ADD PRIMARY KEY (id); ANALYZE node%1$d")
                  .formatted(table, columns, size(table)));
        }
      }
    }
  }

  private static int size(int table) {
    return 50 << (table * 5 % 8);
  }

  static Table measure(Workspace workspace) throws Exception {
    load(workspace);
    String links =
        Tpch.LINKS.stream()
            .map(link -> workspace.link(link, Server.READER, workspace.port()))
            .collect(Collectors.joining("\n"));
    Table table = new Table("Shape", "Cold, s", "Warm, s");
    for (Shape shape : Shape.values()) {
      Program program =
          Program.run(
              Map.of(LINKS, links),
              List.of(
                  Program.jdkTool("java"),
                  "-cp",
                  System.getProperty("java.class.path"),
                  Planning.class.getName(),
                  shape.name()));
      assertThat(program.status()).as(program.output()).isZero();
      List<Double> seconds =
          program
              .output()
              .lines()
              .filter(line -> line.matches("\\d.*"))
              .map(Double::valueOf)
              .toList();
      table.add(
          shape.name().toLowerCase(Locale.ROOT),
          seconds.get(0),
          Quantiles.median().compute(seconds.subList(1, seconds.size())));
    }
    return table;
  }

  /** Prints each EXPLAIN's seconds. Their constants differ, so that no cache has the plan. */
  public static void main(String[] arguments) throws Exception {
    try (Connection farjoin = DriverManager.getConnection("jdbc:farjoin:mem:")) {
      run(farjoin, System.getenv(LINKS).split("\n"));
      for (int repeat = 0; repeat <= REPEATS; repeat++) {
        String explain = "EXPLAIN " + query(Shape.valueOf(arguments[0]), 20 + repeat);
        System.out.println(Clock.seconds(() -> assertThat(rows(farjoin, explain)).isNotEmpty()));
      }
    }
  }

  private static String query(Shape shape, int constant) {
    List<String> tables = new ArrayList<>();
    List<String> conditions = new ArrayList<>(List.of("t0.id < " + constant));
    for (int later = 0; later < TABLES; later++) {
      tables.add("node%1$d@%2$s t%1$d".formatted(later, Tpch.LINKS.get(later % Tpch.LINKS.size())));
      for (int earlier = 0; earlier < later; earlier++) {
        if (shape.joins(earlier, later)) {
          conditions.add("t%1$d.to%2$d = t%2$d.to%1$d".formatted(earlier, later));
        }
      }
    }
    return "SELECT COUNT(*) FROM %s WHERE %s"
        .formatted(String.join(", ", tables), String.join(" AND ", conditions));
  }
}
