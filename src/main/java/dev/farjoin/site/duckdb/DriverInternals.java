package dev.farjoin.site.duckdb;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;

/** Two things that DuckDB's driver can do for a streaming result, but does not offer. */
final class DriverInternals {
  private DriverInternals() {}

  /**
   * The driver's own cancel does nothing once a result is streaming, however long the next rows
   * take. The connection must not be closed meanwhile.
   */
  static void interrupt(DuckDBConnection connection) {
    try {
      Field handle = DuckDBConnection.class.getDeclaredField("connRef");
      Method interrupt =
          Class.forName("org.duckdb.DuckDBNative")
              .getDeclaredMethod("duckdb_jdbc_interrupt", ByteBuffer.class);
      handle.setAccessible(true);
      interrupt.setAccessible(true);
      Object open = handle.get(connection);
      if (open != null) {
        interrupt.invoke(null, open);
      }
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  /** A stream of chunks that fails just ends, so its error must be asked for. */
  static void checkError(DuckDBChunkedResult result) throws SQLException {
    try {
      Method check = DuckDBChunkedResult.class.getDeclaredMethod("checkError");
      check.setAccessible(true);
      check.invoke(result);
    } catch (InvocationTargetException e) {
      throw new SQLException(String.valueOf(e.getTargetException().getMessage()), e);
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  private static LinkageError unsupported(Exception cause) {
    return new LinkageError("this version of DuckDB's driver is not supported", cause);
  }
}
