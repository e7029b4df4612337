package dev.farjoin.site.duckdb;

import com.google.common.math.LongMath;
import dev.farjoin.algebra.Table;
import dev.farjoin.algebra.Type;
import dev.farjoin.site.Loader;
import dev.farjoin.site.Row;
import dev.farjoin.site.jdbc.JdbcConnection;
import dev.farjoin.site.jdbc.ValueReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Loads all of a table's columns through DuckDB's appender. */
final class DuckLoader implements Loader {
  /** The appender hands its rows to the connection each time that it has this many. */
  private static final int CHUNK_ROWS = 2048;

  private final DuckConnection connection;
  private final DuckDBAppender appender;
  private final Type[] types;
  private final Runnable whenFinished;

  /** The appender takes only whole arrays, so there is one to reuse for each short length. */
  private final byte[] @Nullable [] scratch = new byte[512][];

  private int column;
  private int rows;

  DuckLoader(DuckConnection connection, Table table, Runnable whenFinished) {
    List<String> path = table.path();
    this.connection = connection;
    this.whenFinished = whenFinished;
    this.types = table.fields().stream().map(Table.Field::type).toArray(Type[]::new);
    this.appender =
        connection.alone(
            () -> connection.duck().createAppender(path.get(0), path.get(1), path.get(2)));
    // One thread at a time uses a loader, but it need not be the one that opened it.
    appender.unsafeBreakThreadConfinement();
  }

  @Override
  public void beginRow() {
    column = 0;
    try {
      appender.beginRow();
      if (types.length == 0) {
        appender.appendNull();
      }
    } catch (SQLException e) {
      throw connection.failure(e, null);
    }
  }

  @Override
  public void endRow() {
    if (++rows == CHUNK_ROWS) {
      rows = 0;
      connection.alone(appender::endRow);
      return;
    }
    try {
      appender.endRow();
    } catch (SQLException e) {
      throw connection.failure(e, null);
    }
  }

  @Override
  public void put(@Nullable Object value) {
    try {
      Type type = types[column++];
      if (value == null) {
        appender.appendNull();
      } else {
        append(value, type);
      }
    } catch (SQLException e) {
      throw connection.failure(e, null);
    }
  }

  private DuckDBAppender append(Object value, Type type) throws SQLException {
    return switch (type.kind()) {
      case BOOLEAN -> appender.append((Boolean) value);
      case INTEGER -> appender.append((Integer) value);
      case BIGINT -> appender.append((Long) value);
      case DECIMAL -> appender.append(ValueReader.fit((BigDecimal) value, type));
      case REAL -> appender.append((Float) value);
      case DOUBLE -> appender.append((Double) value);
      case TEXT -> appender.append(((String) value).getBytes(StandardCharsets.UTF_8));
      case BINARY -> appender.append((byte[]) value);
      case DATE -> appender.appendEpochDays(Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIME -> appender.appendDayMicros(((LocalTime) value).toNanoOfDay() / 1000);
      case TIMESTAMP -> appender.appendEpochMicros(Row.micros((LocalDateTime) value));
      case TIMESTAMP_TZ -> appender.appendEpochMicros(Row.micros((OffsetDateTime) value));
    };
  }

  @Override
  public void putInt(int value) {
    try {
      if (types[column++].kind() == Type.Kind.DATE) {
        appender.appendEpochDays(value);
      } else {
        appender.append(value);
      }
    } catch (SQLException e) {
      throw connection.failure(e, null);
    }
  }

  @Override
  public void putLong(long value) {
    Type type = types[column++];
    try {
      switch (type.kind()) {
        case BIGINT -> appender.append(value);
        case DECIMAL -> appendUnscaled(value, type);
        case TIME -> appender.appendDayMicros(value);
        default -> appender.appendEpochMicros(value);
      }
    } catch (SQLException e) {
      throw connection.failure(e, null);
    }
  }

  private void appendUnscaled(long value, Type type) throws SQLException {
    int digits = type.precision();
    if (digits > 18) {
      appender.appendDecimal(value, value >> 63);
      return;
    }
    long bound = LongMath.pow(10, digits);
    if (value >= bound || value <= -bound) {
      throw ValueReader.outOfRange(BigDecimal.valueOf(value, type.scale()), type);
    } else if (digits > 9) {
      appender.appendDecimal(value);
    } else if (digits > 4) {
      appender.appendDecimal((int) value);
    } else {
      appender.appendDecimal((short) value);
    }
  }

  @Override
  public void putDouble(double value) {
    try {
      if (types[column++].kind() == Type.Kind.REAL) {
        appender.append((float) value);
      } else {
        appender.append(value);
      }
    } catch (SQLException e) {
      throw connection.failure(e, null);
    }
  }

  @Override
  public void putBytes(byte[] bytes, int offset, int length) {
    byte[] whole = length < scratch.length ? scratch[length] : null;
    if (whole == null) {
      whole = new byte[length];
      if (length < scratch.length) {
        scratch[length] = whole;
      }
    }
    System.arraycopy(bytes, offset, whole, 0, length);
    column++;
    try {
      appender.append(whole);
    } catch (SQLException e) {
      throw connection.failure(e, null);
    }
  }

  @Override
  public void finish() {
    rows = 0;
    connection.alone(appender::flush);
    whenFinished.run();
  }

  @Override
  public void close() {
    connection.alone(
        () -> {
          JdbcConnection.closeQuietly(appender);
          return appender;
        });
  }
}
