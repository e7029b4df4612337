package dev.farjoin.jdbc;

import dev.farjoin.algebra.Type;
import dev.farjoin.engine.Heading;
import dev.farjoin.engine.Result;
import java.sql.ResultSet;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Rows that the driver makes itself, for metadata. */
final class Listing implements Result {
  private final List<Heading> columns;
  private final Queue<@Nullable Object[]> rows = new ArrayDeque<>();

  /** Column names between spaces; a final # marks an integer, a final ? a boolean. */
  Listing(String names) {
    columns = Arrays.stream(names.split(" ")).map(Listing::heading).toList();
  }

  /** Columns left off the end are NULL. */
  void add(@Nullable Object... values) {
    rows.add(Arrays.copyOf(values, columns.size()));
  }

  ResultSet toResultSet() {
    return new JdbcResultSet(null, this, 0).proxy();
  }

  @Override
  public String tag() {
    return "SELECT";
  }

  @Override
  public List<Heading> columns() {
    return columns;
  }

  @Override
  public long updateCount() {
    return -1;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    return rows.poll();
  }

  @Override
  public void close() {
    rows.clear();
  }

  private static Heading heading(String name) {
    Type type = name.endsWith("#") ? Type.INTEGER : name.endsWith("?") ? Type.BOOLEAN : Type.TEXT;
    return new Heading(type == Type.TEXT ? name : name.substring(0, name.length() - 1), type);
  }
}
