package dev.farjoin.catalog;

import com.google.common.primitives.Ints;
import dev.farjoin.error.Failure;
import dev.farjoin.sql.Diagnostics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** What a link's {@code WITH (name = value, ...)} says. */
public record LinkOptions(Map<String, String> values) {
  private static final String CONNECT_TIMEOUT = "connect_timeout";
  private static final String STATEMENT_TIMEOUT = "statement_timeout";
  private static final String MAX_CONNECTIONS = "max_connections";
  private static final String LATENCY = "latency";
  private static final String BANDWIDTH = "bandwidth";
  private static final List<String> NAMES =
      List.of(CONNECT_TIMEOUT, STATEMENT_TIMEOUT, MAX_CONNECTIONS, LATENCY, BANDWIDTH);

  /** Fails for an unknown name or a value that makes no sense. */
  void check() {
    for (String name : values.keySet()) {
      if (!NAMES.contains(name)) {
        Failure unknown =
            new Failure("42704", "a link has no option " + name)
                .withDetail("Its options are " + String.join(", ", NAMES) + ".");
        throw Diagnostics.suggest(unknown, name, NAMES);
      }
    }
    connectTimeout();
    statementTimeout();
    maxConnections();
    latencySeconds();
    bytesPerSecond();
  }

  public Duration connectTimeout() {
    String text = values.getOrDefault(CONNECT_TIMEOUT, "10s");
    Duration limit = Amounts.duration(CONNECT_TIMEOUT, text, "s");
    if (limit.isZero()) {
      throw Amounts.invalid(CONNECT_TIMEOUT, text, "a time above zero");
    }
    return limit;
  }

  /** Zero for none. */
  public Duration statementTimeout() {
    return Amounts.duration(STATEMENT_TIMEOUT, values.getOrDefault(STATEMENT_TIMEOUT, "0"), "ms");
  }

  public int maxConnections() {
    String text = values.getOrDefault(MAX_CONNECTIONS, "16");
    Integer count = Ints.tryParse(text);
    if (count == null || count < 1 || count > 10_000) {
      throw Amounts.invalid(MAX_CONNECTIONS, text, "a whole number from 1 to 10000");
    }
    return count;
  }

  /** The time of a round trip, where it is set by hand. */
  public OptionalDouble latencySeconds() {
    String text = values.get(LATENCY);
    return text == null
        ? OptionalDouble.empty()
        : OptionalDouble.of(Amounts.duration(LATENCY, text, "ms").toNanos() / 1e9);
  }

  /** Where it is set by hand. */
  public OptionalDouble bytesPerSecond() {
    String text = values.get(BANDWIDTH);
    if (text == null) {
      return OptionalDouble.empty();
    }
    double speed = Amounts.bytesPerSecond(BANDWIDTH, text);
    if (speed == 0) {
      throw Amounts.invalid(BANDWIDTH, text, "a speed above zero");
    }
    return OptionalDouble.of(speed);
  }
}
