package dev.farjoin.site.duckdb;

import dev.farjoin.algebra.Type;
import dev.farjoin.site.RowSink;
import dev.farjoin.site.RowSource;
import dev.farjoin.site.jdbc.JdbcConnection;
import dev.farjoin.site.sql.Sql;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;

/**
 * Streams a result's vectors. The driver's streaming JDBC results lose the message of an error that
 * comes before the first rows, and put dates through java.util's calendar.
 */
final class ChunkRows implements RowSource {
  private final DuckConnection connection;
  private final DuckDBPreparedStatement statement;
  private final DuckDBChunkedResult result;
  private final Type[] types;
  private final DuckDBReadableVector[] vectors;
  private long row;
  private long rows;
  private boolean ended;

  ChunkRows(DuckConnection connection, String sql, List<Type> types) {
    DuckDBPreparedStatement prepared =
        connection.call(() -> connection.duck().prepare(typed(sql, types)));
    this.connection = connection;
    this.statement = prepared;
    this.result = connection.exchange(prepared, sql, prepared::query);
    this.types = types.toArray(Type[]::new);
    this.vectors = new DuckDBReadableVector[types.size()];
  }

  /** A vector is read only as its exact type, and some types only as text. */
  private static String typed(String sql, List<Type> types) {
    StringJoiner values = new StringJoiner(", ").setEmptyValue("1");
    for (int i = 0; i < types.size(); i++) {
      Type type = types.get(i);
      Sql column = Sql.atom("#" + (i + 1), type);
      values.add(
          switch (type.kind()) {
            case TIME, BINARY -> TextCarrier.pack(column);
            case TIMESTAMP_TZ -> DuckTypes.cast(column, Type.TIMESTAMP).text();
            default -> DuckTypes.cast(column, type).text();
          });
    }
    return "SELECT " + values + " FROM (" + sql + "\n)";
  }

  @Override
  public boolean next(RowSink sink) {
    // Closing the connection frees the vectors.
    if (!ended && result.isClosed()) {
      throw connection.failure(new SQLException("Connection was closed"), null);
    }
    while (row == rows) {
      if (ended) {
        return false;
      }
      connection.act(this::fetch);
    }
    sink.beginRow();
    for (int i = 0; i < types.length; i++) {
      if (vectors[i].isNull(row)) {
        sink.put(null);
      } else {
        read(vectors[i], types[i], sink);
      }
    }
    sink.endRow();
    row++;
    return true;
  }

  private void fetch() throws SQLException {
    long start = System.nanoTime();
    row = 0;
    rows = 0;
    if (result.nextChunk()) {
      rows = result.chunk().rowCount();
      Arrays.setAll(vectors, i -> result.chunk().vector(i));
    } else {
      DriverInternals.checkError(result);
      ended = true;
    }
    connection.meter().waited(System.nanoTime() - start);
    connection.meter().received(rows * 8 * Math.max(1, types.length));
  }

  private void read(DuckDBReadableVector vector, Type type, RowSink sink) {
    switch (type.kind()) {
      case BOOLEAN -> sink.put(vector.getBoolean(row));
      case INTEGER -> sink.putInt(vector.getInt(row));
      case BIGINT -> sink.putLong(vector.getLong(row));
      case DECIMAL -> sink.put(vector.getBigDecimal(row));
      case REAL -> sink.putDouble(vector.getFloat(row));
      case DOUBLE -> sink.putDouble(vector.getDouble(row));
      case DATE -> sink.put(vector.getLocalDate(row));
      case TIMESTAMP -> sink.put(vector.getLocalDateTime(row));
      case TIMESTAMP_TZ -> sink.put(vector.getLocalDateTime(row).atOffset(ZoneOffset.UTC));
      case TEXT, TIME, BINARY -> sink.put(TextCarrier.parse(vector.getString(row), type));
    }
  }

  @Override
  public void close() {
    ended = true;
    rows = row;
    JdbcConnection.closeQuietly(result);
    JdbcConnection.closeQuietly(statement);
  }
}
