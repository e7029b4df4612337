package dev.farjoin.engine;

import java.time.Duration;
import java.util.List;

/** A handle on one run of one statement, for use from any thread, before or during the run. */
public final class Control {
  /** With the session's time-out. */
  public Control() {
    this(Duration.ZERO);
  }

  /** The time-out counts until the result's last row; zero leaves the session's in force. */
  public Control(Duration timeout) {}

  /** Makes the statement fail with SQLSTATE 57014; does nothing once it has ended. */
  public void cancel() {}

  /** For each link that the statement has used; final once its result is closed. */
  public List<LinkTraffic> traffic() {
    return List.of();
  }
}
