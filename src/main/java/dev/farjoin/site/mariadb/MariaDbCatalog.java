package dev.farjoin.site.mariadb;

import dev.farjoin.algebra.Table;
import dev.farjoin.algebra.Type;
import dev.farjoin.error.Failure;
import dev.farjoin.site.TableStatistics;
import dev.farjoin.site.common.Metadata;
import dev.farjoin.site.common.Sampler;
import dev.farjoin.site.jdbc.JdbcConnection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads information_schema, which shows an account only what it has rights on. */
final class MariaDbCatalog {
  /** A table's version is the sum of this over its columns. */
  private static final String DIGEST =
      "CRC32(CONCAT_WS(',', ordinal_position, column_name, column_type, is_nullable,"
          + " collation_name, column_key = 'PRI'))";

  private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";

  private final JdbcConnection connection;

  MariaDbCatalog(JdbcConnection connection) {
    this.connection = connection;
  }

  List<List<String>> names() {
    return connection.list(
        "SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema NOT IN"
            + " ('information_schema', 'mysql', 'performance_schema', 'sys') ORDER BY 1, 2",
        row -> List.of(row.getString(1), row.getString(2)));
  }

  List<Table> describe(List<String> path) {
    record Found(List<String> path, boolean view) {}
    if (path.size() > 2) {
      return List.of();
    }
    String schema =
        path.size() == 1
            ? "table_schema = DATABASE()"
            : "LOWER(table_schema) = LOWER(CONVERT(? USING utf8))";
    return connection
        .list(
            "SELECT table_schema, table_name, table_type LIKE '%VIEW' FROM"
                + " information_schema.tables WHERE "
                + schema
                + " AND LOWER(table_name) = LOWER(CONVERT(? USING utf8))",
            row -> new Found(List.of(row.getString(1), row.getString(2)), row.getBoolean(3)),
            path.toArray())
        .stream()
        .filter(found -> Metadata.endsWith(found.path, path))
        .flatMap(found -> table(found.path, found.view).stream())
        .toList();
  }

  private Optional<Table> table(List<String> path, boolean view) {
    List<Integer> key = new ArrayList<>();
    long[] version = {0};
    List<Table.Field> fields =
        connection.list(
            "SELECT column_name, data_type, column_type, character_maximum_length,"
                + " numeric_precision, numeric_scale, collation_name, is_nullable = 'YES',"
                + " column_key = 'PRI', "
                + DIGEST
                + ", column_comment FROM information_schema.columns"
                + OF_TABLE
                + " ORDER BY ordinal_position",
            row -> {
              if (row.getBoolean(9) && !view) {
                key.add(row.getRow() - 1);
              }
              version[0] += row.getLong(10);
              return MariaDbTypes.field(
                  new MariaDbTypes.Declared(
                      row.getString(1),
                      row.getString(2).toLowerCase(Locale.ROOT),
                      row.getString(3),
                      row.getLong(4),
                      row.getInt(5),
                      row.getInt(6),
                      row.getString(7),
                      view || row.getBoolean(8),
                      row.getString(11)));
            },
            path.toArray());
    return fields.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Table(
                connection.endpoint().site(), path, fields, key, view, Long.toString(version[0])));
  }

  /** One row, of each table's version. */
  String versions(Collection<Table> tables) {
    return tables.stream()
        .map(
            table ->
                "(SELECT SUM(%s) FROM information_schema.columns WHERE table_schema = %s AND table_name = %s)"
                    .formatted(
                        DIGEST,
                        connection.dialect().constant(table.path().get(0), Type.TEXT),
                        connection.dialect().constant(table.name(), Type.TEXT)))
        .collect(Collectors.joining(", ", "SELECT ", ""));
  }

  TableStatistics statistics(Table table) {
    Object[] path = table.path().toArray();
    List<Double> rows =
        connection.list(
            "SELECT table_rows FROM information_schema.tables"
                + OF_TABLE
                + " AND table_rows IS NOT NULL",
            row -> row.getDouble(1),
            path);
    List<Metadata.IndexRow> indexes =
        connection.list(
            "SELECT index_name, NOT non_unique, column_name FROM information_schema.statistics"
                + OF_TABLE
                + " AND index_type IN ('BTREE', 'HASH') ORDER BY index_name, seq_in_index",
            row ->
                new Metadata.IndexRow(
                    row.getString(1), row.getBoolean(2), Objects.toString(row.getString(3), "")),
            path);
    return Sampler.sample(
        connection,
        table,
        rows.isEmpty() ? Double.NaN : rows.get(0),
        Metadata.indexes(table, indexes));
  }

  /** A write to a table that cannot roll back could stop halfway, and stay so. */
  void requireTransactions(Table table) {
    List<String> engines =
        connection.list(
            "SELECT engine FROM information_schema.tables JOIN information_schema.engines USING"
                + " (engine)"
                + OF_TABLE
                + " AND transactions <> 'YES'",
            row -> row.getString(1),
            table.path().toArray());
    if (!engines.isEmpty()) {
      throw new Failure(
              "0A000",
              table.name()
                  + "@"
                  + table.site()
                  + " is stored by "
                  + engines.get(0)
                  + ", which cannot undo a failed write")
          .withHint("Run ALTER TABLE ... ENGINE = InnoDB there.");
    }
  }
}
