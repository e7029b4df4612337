package dev.farjoin.testing;

import com.google.common.primitives.Doubles;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** A query's rows, each a line of values between tabs, to compare across engines. */
public record Answer(List<String> rows) {
  /** Runs the statements, and reads the last one's rows; a time-out of 0 is none. */
  public static Answer of(Connection connection, List<String> statements, int timeoutSeconds)
      throws SQLException {
    List<String> rows = new ArrayList<>();
    for (String sql : statements) {
      rows.clear();
      try (Statement statement = connection.createStatement()) {
        statement.setQueryTimeout(timeoutSeconds);
        if (statement.execute(sql)) {
          ResultSet result = statement.getResultSet();
          int width = result.getMetaData().getColumnCount();
          while (result.next()) {
            StringJoiner row = new StringJoiner("\t");
            for (int column = 1; column <= width; column++) {
              row.add(result.getString(column));
            }
            rows.add(row.toString());
          }
        }
      }
    }
    return new Answer(rows);
  }

  /** Ignores the order of rows, since ORDER BY leaves ties open. */
  public Optional<String> differenceFrom(Answer right) {
    if (rows.size() != right.rows.size()) {
      return Optional.of(rows.size() + " rows, not " + right.rows.size());
    }
    Deque<String> unmatched = new ArrayDeque<>(rows);
    return right.rows.stream()
        .filter(row -> !remove(unmatched.iterator(), row))
        .findFirst()
        .map(row -> "no row " + row.replace("\t", ", "));
  }

  private static boolean remove(Iterator<String> candidates, String row) {
    String[] wanted = row.split("\t", -1);
    while (candidates.hasNext()) {
      String[] values = candidates.next().split("\t", -1);
      boolean same = values.length == wanted.length;
      for (int i = 0; same && i < values.length; i++) {
        same = isSame(values[i], wanted[i]);
      }
      if (same) {
        candidates.remove();
        return true;
      }
    }
    return false;
  }

  /** Engines carry a quotient to different lengths, so its first ten places must do. */
  private static boolean isSame(String value, String wanted) {
    if (value.equals(wanted)) {
      return true;
    }
    if (Doubles.tryParse(value) == null || Doubles.tryParse(wanted) == null) {
      return false;
    }
    return new BigDecimal(value).subtract(new BigDecimal(wanted)).abs().doubleValue() < 1e-10;
  }
}
