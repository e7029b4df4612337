package dev.farjoin.engine;

import dev.farjoin.error.Failure;
import dev.farjoin.exec.Cancellation;
import dev.farjoin.exec.pool.Background;
import dev.farjoin.exec.pool.Meter;
import dev.farjoin.exec.pool.RemoteCall;
import dev.farjoin.exec.transaction.Ledger;
import dev.farjoin.site.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A handle on one run of one statement, for use from any thread, before or during the run. */
public final class Control {
  /** A cancel request that overtakes its statement is lost at the site, so it is sent again. */
  private static final Duration REPEAT = Duration.ofMillis(250);

  private static final long LEAST_WAIT_NANOS = 10_000_000;

  private final Duration timeout;
  private final Ledger ledger = new Ledger();
  private @Nullable Background background;
  private @Nullable Cancellation attempt;
  private @Nullable Failure reason;
  private @Nullable Future<?> alarm;
  private boolean busy;
  private long busySince;
  private long spentNanos;

  /** With the session's time-out. */
  public Control() {
    this(Duration.ZERO);
  }

  /**
   * The time-out counts the time spent running the statement and waiting for its rows, not what the
   * caller does between rows. Zero leaves the session's in force.
   */
  public Control(Duration timeout) {
    this.timeout = timeout;
  }

  /** Makes the statement fail with SQLSTATE 57014; does nothing once it has ended. */
  public void cancel() {
    stop(new Failure("57014", "the statement was cancelled"));
  }

  /** For each link that the statement has used; final once its result is closed. */
  public List<LinkTraffic> traffic() {
    List<LinkTraffic> links = new ArrayList<>();
    ledger.meters().asMap().forEach((link, meters) -> links.add(sum(link.name(), meters)));
    return links;
  }

  /** The statements sent to links that have ended. */
  List<RemoteCall> remoteCalls() {
    return ledger.meters().values().stream().flatMap(meter -> meter.calls().stream()).toList();
  }

  Ledger ledger() {
    return ledger;
  }

  synchronized void begin(Background threads, Duration sessionTimeout) {
    background = threads;
    setBusy(true);
    Duration limit = timeout.isZero() ? sessionTimeout : timeout;
    if (!limit.isZero()) {
      alarm = threads.after(limit, () -> checkTime(limit));
    }
  }

  /** Each try has its own, since a step that fails cancels the others through it. */
  synchronized Cancellation newAttempt() {
    Cancellation cancellation = new Cancellation();
    attempt = cancellation;
    if (reason != null) {
      throw reason;
    }
    return cancellation;
  }

  synchronized void setBusy(boolean now) {
    if (now != busy && (alarm != null || attempt == null)) {
      long clock = System.nanoTime();
      spentNanos += now ? 0 : clock - busySince;
      busySince = clock;
    }
    busy = now;
  }

  /** Starts the clock again for a fetch; throws where the statement has been stopped. */
  synchronized void resume() {
    if (reason != null) {
      throw reason;
    }
    setBusy(true);
  }

  synchronized void end() {
    attempt = null;
    background = null;
    if (alarm != null) {
      alarm.cancel(false);
    }
  }

  /** What the statement was stopped for, if it was. */
  synchronized @Nullable Failure reason() {
    return reason;
  }

  void stop(Failure why) {
    synchronized (this) {
      if (reason != null) {
        return;
      }
      reason = why;
    }
    interrupt(why);
  }

  private void interrupt(Failure why) {
    Cancellation running;
    synchronized (this) {
      running = attempt;
    }
    if (running != null) {
      running.cancel(why);
    }
    synchronized (this) {
      if (background != null && busy) {
        Object unused = background.after(REPEAT, () -> interrupt(why));
      }
    }
  }

  private void checkTime(Duration limit) {
    synchronized (this) {
      if (background == null) {
        return;
      }
      long left = limit.toNanos() - spentNanos - (busy ? System.nanoTime() - busySince : 0);
      if (left > 0) {
        Duration wait = Duration.ofNanos(Math.max(left, LEAST_WAIT_NANOS));
        alarm = background.after(wait, () -> checkTime(limit));
        return;
      }
    }
    stop(new Failure("57014", "the statement timed out after " + limit.toMillis() + " ms"));
  }

  private static LinkTraffic sum(String link, Collection<Meter> meters) {
    List<Traffic> parts = meters.stream().map(Meter::traffic).toList();
    return new LinkTraffic(
        link,
        meters.stream().mapToLong(Meter::rowsReceived).sum(),
        parts.stream().mapToLong(Traffic::bytesReceived).sum(),
        parts.stream().mapToLong(Traffic::bytesSent).sum(),
        parts.stream().mapToLong(Traffic::roundTrips).sum());
  }
}
