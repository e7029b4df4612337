package dev.farjoin.site.duckdb;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBConnection;

/**
 * Interrupts a connection's query. The driver's own cancel does nothing once a result is streaming,
 * however long the next rows take, so this calls what that would.
 */
final class Interrupts {
  private Interrupts() {}

  /** The connection must not be closed meanwhile. */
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
      throw new LinkageError("this version of DuckDB's driver cannot be interrupted", e);
    }
  }
}
