package dev.farjoin.bench;

import dev.farjoin.testing.Relay;
import java.time.Duration;
import java.util.Locale;

/** What a relay makes of each link's wire. */
enum Network {
  NONE(0, 0),
  LAN(1, 1000),
  WAN(20, 100);

  private final int roundTripMillis;
  private final int megabits;

  Network(int roundTripMillis, int megabits) {
    this.roundTripMillis = roundTripMillis;
    this.megabits = megabits;
  }

  double bytesPerSecond() {
    return megabits * 1e6 / 8;
  }

  Relay shape(Relay relay) {
    return relay.shape(Duration.ofMillis(roundTripMillis), bytesPerSecond());
  }

  String title() {
    return this == NONE
        ? "no delay"
        : "%s (%d Mbit/s, %d ms)".formatted(this, megabits, roundTripMillis);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
