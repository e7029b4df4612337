package dev.farjoin.engine;

import dev.farjoin.algebra.Type;
import dev.farjoin.error.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One user's settings and transaction. Its methods throw only {@link Failure}, after which the
 * session goes on. Statements are planned once and found again by their text.
 */
public final class Session implements AutoCloseable {
  Session() {}

  public Result execute(String sql) {
    return execute(sql, Binds.NONE, new Control());
  }

  /** Runs one statement. */
  public Result execute(String sql, Binds binds, Control control) {
    throw Failure.unsupported("this");
  }

  /** The names of the statement's binds, as in {@link Description#parameters}; only parses. */
  public List<String> parameterNames(String sql) {
    throw Failure.unsupported("this");
  }

  /**
   * Checks a statement without running it.
   *
   * @param types those of the first binds; a null, or one left off, is inferred
   */
  public Description describe(String sql, List<@Nullable Type> types) {
    throw Failure.unsupported("this");
  }

  public long id() {
    return 0;
  }

  public String user() {
    return Database.OWNER;
  }

  public boolean autoCommit() {
    return true;
  }

  /** While off, a statement opens a transaction. Turning it on commits. */
  public void setAutoCommit(boolean on) {}

  /** A statement that fails in a transaction is undone, and the transaction stays open. */
  public boolean inTransaction() {
    return false;
  }

  /** Whether a failure has cost the open transaction its work, so that it can only roll back. */
  public boolean transactionFailed() {
    return false;
  }

  /** Does nothing outside a transaction. */
  public void commit() {}

  /** Does nothing outside a transaction. */
  public void rollback() {}

  /** Cancels every statement of this session that has not ended; from any thread. */
  public void cancel() {}

  /** The links that the user may use. */
  public List<String> links() {
    return List.of();
  }

  /** What can be read at a link, or locally where the link is null. */
  public List<TableEntry> tables(@Nullable String link) {
    return List.of();
  }

  /** The columns of what {@link #tables} lists, by its exact names. */
  public List<ColumnEntry> columns(@Nullable String link, @Nullable String schema, String table) {
    return List.of();
  }

  /** Closes the open results and rolls back. */
  @Override
  public void close() {}
}
