package dev.farjoin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import dev.farjoin.testing.Program;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBDriver;

/** A whole process that selects 1: the launcher's, and the least that could, in turns. */
final class ColdStart {
  private static final int STARTS = 5;

  /** Runs with only DuckDB's jar, and Java's defaults. */
  static final class Bare {
    private Bare() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
          ResultSet result = duck.createStatement().executeQuery("SELECT 1")) {
        result.next();
        System.out.println(result.getInt(1));
      }
    }
  }

  private ColdStart() {}

  static Table measure() throws Exception {
    String classPath = home(Bare.class) + File.pathSeparator + home(DuckDBDriver.class);
    double[] bare = new double[STARTS];
    double[] launcher = new double[STARTS];
    for (int i = 0; i < STARTS; i++) {
      bare[i] = seconds(Program.jdkTool("java"), "-cp", classPath, Bare.class.getName());
      launcher[i] = seconds("./farjoin", "-c", "SELECT 1 FROM dual");
    }
    double base = Quantiles.median().compute(bare);
    double ours = Quantiles.median().compute(launcher);
    Table table = new Table("Program", "Seconds", "÷ bare");
    table.add("Bare Java that opens DuckDB", base, "");
    table.add("`./farjoin -c 'SELECT 1 FROM dual'`", ours, ours / base);
    return table;
  }

  private static double seconds(String... command) throws Exception {
    long start = System.nanoTime();
    Program program = Program.run(Map.of(), List.of(command));
    double seconds = Clock.since(start);
    assertThat(program.status()).as(program.output()).isZero();
    return seconds;
  }

  private static Path home(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
