package dev.farjoin.exec.pool;

import dev.farjoin.algebra.SiteId;
import dev.farjoin.error.Failure;
import dev.farjoin.exec.Cancellation;
import dev.farjoin.site.Dialect;
import dev.farjoin.site.SiteConnection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one link.
 *
 * <p>A statement takes one lease on each of its links in the order of their names, and more only
 * where they are free, so statements cannot wait for each other in a circle. A session that holds
 * leases from earlier statements cannot keep that order, and may pass the cap instead.
 */
public final class LinkPool implements AutoCloseable {
  private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long POLL = TimeUnit.MILLISECONDS.toNanos(50);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** Less than the time after which firewalls commonly drop a connection without a word. */
  private static final Duration IDLE_LIFE = Duration.ofMinutes(3);

  /** How many connections are lent, and how many wait to be. */
  public record Usage(int leased, int idle) {}

  private record Idle(SiteConnection connection, long since) {}

  private final SiteId site;
  private final Supplier<SiteConnection> connector;
  private final int cap;
  private final Background background;
  private final Deque<Idle> idle = new ArrayDeque<>();
  private final Deque<Object> queue = new ArrayDeque<>();
  private int leased;
  private int returning;
  private boolean sweeping;
  private boolean closed;
  private volatile long connectNanos;
  private volatile @Nullable Dialect dialect;

  public LinkPool(SiteId site, Supplier<SiteConnection> connector, int cap, Background background) {
    this.site = site;
    this.connector = connector;
    this.cap = cap;
    this.background = background;
  }

  public SiteId site() {
    return site;
  }

  /** Known once a connection has been made, as it may depend on the server's version. */
  public @Nullable Dialect dialect() {
    return dialect;
  }

  public synchronized Usage usage() {
    return new Usage(leased, idle.size());
  }

  /**
   * Waits its turn for the right to one connection, which is made on first use.
   *
   * @param holdsOthers whether those who are in the way may be waiting for the caller
   */
  public synchronized Lease lease(Cancellation cancellation, boolean holdsOthers) {
    Object ticket = new Object();
    long start = System.nanoTime();
    queue.addLast(ticket);
    try {
      while (leased >= cap || (!holdsOthers && !ticket.equals(queue.peekFirst()))) {
        long waited = System.nanoTime() - start;
        if (holdsOthers && waited > GRACE && leased < 2 * cap) {
          break;
        }
        if (waited > PATIENCE.toNanos()) {
          throw new Failure(
                  "53300", "all %d connections of link %s stayed busy".formatted(cap, site))
              .withHint("Close unread results, or raise the link's max_connections.");
        }
        pause(POLL, cancellation);
      }
    } finally {
      queue.remove(ticket);
      notifyAll();
    }
    leased++;
    return new Lease(this, cancellation);
  }

  /** A lease that is free at once, and that nobody is waiting for. */
  public synchronized Optional<Lease> spare(Cancellation cancellation) {
    if (leased >= cap || !queue.isEmpty()) {
      return Optional.empty();
    }
    leased++;
    return Optional.of(new Lease(this, cancellation));
  }

  Background background() {
    return background;
  }

  /** An idle connection, or one that is back sooner than a new one could be made. */
  synchronized @Nullable SiteConnection reuse(Cancellation cancellation) {
    long start = System.nanoTime();
    while (idle.isEmpty() && returning > 0 && System.nanoTime() - start < connectNanos) {
      pause(Math.min(POLL, connectNanos), cancellation);
    }
    Idle last = idle.pollLast();
    return last == null ? null : last.connection();
  }

  /** Connects on another thread, since a driver that is connecting cannot be cancelled. */
  SiteConnection connect(Cancellation cancellation) {
    CompletableFuture<SiteConnection> made = new CompletableFuture<>();
    try (Cancellation.Registration ignored = cancellation.onCancel(() -> made.cancel(false))) {
      background.execute(() -> connectInto(made));
      return made.join();
    } catch (RuntimeException failed) {
      cancellation.check();
      throw failed instanceof CompletionException && failed.getCause() instanceof Failure failure
          ? failure
          : failed;
    }
  }

  private void connectInto(CompletableFuture<SiteConnection> made) {
    long start = System.nanoTime();
    try {
      SiteConnection connection = connector.get();
      connectNanos = System.nanoTime() - start;
      dialect = connection.dialect();
      if (!made.complete(connection)) {
        connection.close();
      }
    } catch (RuntimeException | Error failure) {
      made.completeExceptionally(failure);
    }
  }

  /** Ends a lease whose connection, if it has one, is ready for the next. */
  void giveBack(@Nullable SiteConnection connection) {
    boolean kept;
    synchronized (this) {
      leased--;
      kept = connection != null && !closed && leased + idle.size() < cap;
      if (kept && connection != null) {
        idle.addLast(new Idle(connection, System.nanoTime()));
        sweepLater();
      }
      notifyAll();
    }
    if (!kept && connection != null) {
      connection.close();
    }
  }

  /** Ends a lease once its snapshot is ended, which takes a round trip that nobody waits for. */
  void giveBackLater(SiteConnection connection, CompletableFuture<Void> cancelling) {
    synchronized (this) {
      returning++;
    }
    background.execute(
        () -> {
          try {
            cancelling.exceptionally(failed -> null).join();
            withinLimit(connection, () -> endRead(connection));
          } finally {
            synchronized (this) {
              returning--;
              notifyAll();
            }
          }
        });
  }

  /** Drops the connection where the work takes so long that the site must have gone silent. */
  <T> T withinLimit(SiteConnection connection, Supplier<T> work) {
    Future<?> alarm = background.after(PATIENCE, connection::abort);
    try {
      return work.get();
    } finally {
      alarm.cancel(false);
    }
  }

  boolean endRead(SiteConnection connection) {
    boolean fit = false;
    try {
      fit = connection.endRead();
      return fit;
    } finally {
      if (!fit) {
        connection.close();
      }
      giveBack(fit ? connection : null);
    }
  }

  /** Closes the connections that nobody is using. */
  public void closeIdle() {
    synchronized (this) {
      long start = System.nanoTime();
      while (returning > 0 && System.nanoTime() - start < GRACE) {
        pause(POLL, new Cancellation());
      }
    }
    closeIdleFor(Duration.ZERO);
  }

  /** Connections that are lent are closed as they come back. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    closeIdle();
  }

  private void closeIdleFor(Duration age) {
    List<SiteConnection> old = new ArrayList<>();
    synchronized (this) {
      while (!idle.isEmpty() && System.nanoTime() - idle.getFirst().since() >= age.toNanos()) {
        old.add(idle.removeFirst().connection());
      }
    }
    old.forEach(SiteConnection::close);
  }

  private synchronized void sweepLater() {
    if (!sweeping && !idle.isEmpty()) {
      sweeping = true;
      Object unused = background.after(IDLE_LIFE.dividedBy(5), this::sweep);
    }
  }

  private void sweep() {
    closeIdleFor(IDLE_LIFE);
    synchronized (this) {
      sweeping = false;
      sweepLater();
    }
  }

  private void pause(long nanos, Cancellation cancellation) {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, nanos);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new Failure("57014", "interrupted while waiting for link " + site);
    }
    cancellation.check();
  }
}
