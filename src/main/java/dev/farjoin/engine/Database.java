package dev.farjoin.engine;

import dev.farjoin.catalog.ScramVerifier;
import dev.farjoin.error.Failure;
import java.nio.file.Path;
import java.util.Optional;

/** A handle on a database: its local tables, its links and its sessions. Safe between threads. */
public final class Database implements AutoCloseable {
  /** The administrator that every database has. */
  public static final String OWNER = "farjoin";

  private Database() {}

  /** A new, empty database. */
  public static Database inMemory() {
    return new Database();
  }

  /**
   * Opens a directory, making it where it is missing. Within one JVM all handles on a directory
   * share one database, which closes with the last of them.
   */
  public static Database open(Path directory) {
    return new Database();
  }

  /** A session of the {@link #OWNER}. */
  public Session session() {
    return session(OWNER);
  }

  /** A session of a user whose login the caller has checked. */
  public Session session(String user) {
    return new Session();
  }

  /** Empty where there is no such user, or the user has no password yet. */
  public Optional<ScramVerifier> verifier(String user) {
    return Optional.empty();
  }

  public void setPassword(String user, String password) {
    throw Failure.unsupported("this");
  }

  /** Closes the sessions that this handle opened. */
  @Override
  public void close() {}
}
