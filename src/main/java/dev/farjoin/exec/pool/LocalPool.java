package dev.farjoin.exec.pool;

import dev.farjoin.error.Failure;
import dev.farjoin.site.Dialect;
import dev.farjoin.site.LocalConnection;
import dev.farjoin.site.LocalDatabase;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/** The local database, which opens while the first statement is parsed, and its connections. */
public final class LocalPool implements AutoCloseable {
  private static final int KEPT = 16;

  private final CompletableFuture<LocalDatabase> database;
  private final Deque<LocalConnection> idle = new ArrayDeque<>();
  private int taken;
  private boolean closed;

  public LocalPool(Supplier<LocalDatabase> opener, Executor background) {
    database = CompletableFuture.supplyAsync(opener, background);
  }

  public Dialect dialect() {
    return database().dialect();
  }

  /** A connection with no transaction and no stages. */
  public LocalConnection take() {
    LocalConnection reused;
    synchronized (this) {
      if (closed) {
        throw new Failure("08003", "the database is closed");
      }
      reused = idle.pollLast();
    }
    LocalConnection connection = reused != null ? reused : database().connect();
    synchronized (this) {
      taken++;
    }
    return connection;
  }

  /** Rolls back what the connection has left open, and drops its stages. */
  public void giveBack(LocalConnection connection) {
    boolean fit;
    try {
      connection.transactions().rollback();
      fit = connection.endRead();
      connection.dropStages();
    } catch (Failure spoiled) {
      fit = false;
    }
    synchronized (this) {
      taken--;
      if (fit && !closed && idle.size() < KEPT) {
        idle.addLast(connection);
        return;
      }
    }
    connection.close();
  }

  /** Lends a connection for one piece of work. */
  public <T> T with(Function<LocalConnection, T> work) {
    LocalConnection connection = take();
    try {
      return work.apply(connection);
    } finally {
      giveBack(connection);
    }
  }

  /** How many connections are lent. */
  public synchronized int taken() {
    return taken;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      idle.forEach(LocalConnection::close);
      idle.clear();
    }
    LocalDatabase opened = database.exceptionally(neverOpened -> null).join();
    if (opened != null) {
      opened.close();
    }
  }

  private LocalDatabase database() {
    try {
      return database.join();
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof Failure failure
          ? failure
          : new Failure("58000", "cannot start the local database: " + failed.getCause())
              .causedBy(failed);
    }
  }
}
