package dev.farjoin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BinaryOperator;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** The TPC-H tables and queries, spread over three databases as a company might have them. */
public final class Tpch {
  public static final int QUERIES = 22;
  public static final List<String> LINKS = List.of("sales", "crm", "supply");

  private static final Map<String, String> HOMES =
      ImmutableMap.of(
          "nation", "crm",
          "region", "crm",
          "customer", "crm",
          "orders", "sales",
          "lineitem", "sales",
          "part", "supply",
          "partsupp", "supply",
          "supplier", "supply");

  private static final List<String> COPIED = List.of("nation", "region");

  /** The primary key, then other indexes. */
  private static final Map<String, List<String>> KEYS =
      Map.of(
          "nation", List.of("n_nationkey"),
          "region", List.of("r_regionkey"),
          "customer", List.of("c_custkey"),
          "orders", List.of("o_orderkey", "o_custkey"),
          "lineitem", List.of("l_orderkey, l_linenumber", "l_partkey, l_suppkey"),
          "part", List.of("p_partkey"),
          "partsupp", List.of("ps_partkey, ps_suppkey", "ps_suppkey"),
          "supplier", List.of("s_suppkey"));

  private Tpch() {}

  /** The last statement is the query; Q15 has a view before it. */
  public static List<String> statements(int number) throws IOException {
    String text =
        Resources.toString(
            Resources.getResource("io/trino/tpch/queries/q" + number + ".sql"), UTF_8);
    return Splitter.on(';')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(text.replaceAll("(?m)^--.*", ""));
  }

  /**
   * Gives an engine the plain table names: local copies of the two tiny tables, and views.
   *
   * @param spelling the engine's name for a table and its link
   */
  public static List<String> definitions(BinaryOperator<String> spelling) {
    return HOMES.keySet().stream()
        .map(
            table ->
                "CREATE %s %s AS SELECT * FROM %s"
                    .formatted(
                        COPIED.contains(table) ? "TABLE" : "VIEW",
                        table,
                        spelling.apply(table, HOMES.get(table))))
        .toList();
  }

  /** Creates, fills, indexes and analyses every table in a PostgreSQL, side by side. */
  public static void load(Callable<Connection> postgres, double scale)
      throws InterruptedException, ExecutionException {
    List<Callable<Void>> loads = new ArrayList<>();
    for (TpchTable<?> table : TpchTable.getTables()) {
      loads.add(
          () -> {
            try (Connection connection = postgres.call()) {
              load(connection, table, scale);
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> load : threads.invokeAll(loads)) {
        load.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static <E extends TpchEntity> void load(
      Connection connection, TpchTable<E> table, double scale) throws SQLException, IOException {
    String name = table.getTableName();
    StringJoiner columns = new StringJoiner(", ", "CREATE TABLE " + name + " (", ")");
    table.getColumns().forEach(c -> columns.add(c.getColumnName() + " " + type(c) + " NOT NULL"));
    Jdbc.run(connection, "BEGIN", "DROP TABLE IF EXISTS " + name + " CASCADE", columns.toString());
    try (OutputStream out =
        new PGCopyOutputStream(
            connection.unwrap(PGConnection.class), "COPY " + name + " FROM STDIN (FREEZE)")) {
      for (E row : table.createGenerator(scale, 1, 1)) {
        StringJoiner line = new StringJoiner("\t", "", "\n");
        table.getColumns().forEach(column -> line.add(text(column, row)));
        out.write(line.toString().getBytes(UTF_8));
      }
    }
    List<String> keys = KEYS.get(name);
    Jdbc.run(connection, "ALTER TABLE %s ADD PRIMARY KEY (%s)".formatted(name, keys.get(0)));
    for (String key : keys.subList(1, keys.size())) {
      Jdbc.run(connection, "CREATE INDEX ON %s (%s)".formatted(name, key));
    }
    Jdbc.run(connection, "COMMIT", "VACUUM ANALYZE " + name);
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case VARCHAR -> "varchar(" + column.getType().getPrecision().orElseThrow() + ")";
      case DOUBLE -> "numeric(15, 2)";
      case DATE -> "date";
      case INTEGER, IDENTIFIER -> "integer";
    };
  }

  private static <E extends TpchEntity> String text(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case VARCHAR -> column.getString(row);
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2).toString();
      case DATE -> LocalDate.ofEpochDay(column.getDate(row)).toString();
      case INTEGER -> Integer.toString(column.getInteger(row));
      case IDENTIFIER -> Long.toString(column.getIdentifier(row));
    };
  }
}
