package dev.farjoin.site.duckdb;

import dev.farjoin.algebra.SiteId;
import dev.farjoin.algebra.Table;
import dev.farjoin.site.TableStatistics;
import java.util.Collections;
import java.util.List;

/**
 * A query in DuckDB's own SQL, such as one that reads a file, standing as a table of the local
 * site. Its path is an empty part, which no real table has, then the query, then a name for plans.
 */
public final class QueryTable {
  private QueryTable() {}

  /** The query's columns have the fields' names, and exactly their types. */
  public static Table of(String name, String select, List<Table.Field> fields, long rows) {
    return new Table(
        SiteId.LOCAL, List.of("", select, name), fields, List.of(), false, Long.toString(rows));
  }

  /** The field that reads a column of the type that DuckDB names so. */
  public static Table.Field field(String name, String duckType) {
    return DuckTypes.field(name, duckType, 0, true);
  }

  static boolean is(List<String> path) {
    return path.size() == 3 && path.get(0).isEmpty();
  }

  /** What stands in FROM. */
  static String sql(List<String> path) {
    return "(" + path.get(1) + ")";
  }

  static TableStatistics statistics(Table table) {
    return new TableStatistics(
        Double.parseDouble(table.version()),
        Collections.nCopies(table.fields().size(), TableStatistics.Field.UNKNOWN),
        List.of());
  }
}
