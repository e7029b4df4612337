package dev.farjoin.exec;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.farjoin.algebra.SiteId;
import dev.farjoin.algebra.Table;
import dev.farjoin.plan.cost.Network;
import dev.farjoin.site.TableStatistics;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a database has learnt about its sites: statistics, estimates and link speeds. All of it may
 * be stale, which can cost time but cannot change an answer.
 */
public final class SiteKnowledge {
  private static final Duration LIFETIME = Duration.ofMinutes(10);

  private final Cache<Table, TableStatistics> statistics =
      CacheBuilder.newBuilder().maximumSize(10_000).expireAfterWrite(LIFETIME).build();
  private final Cache<Question, OptionalDouble> estimates =
      CacheBuilder.newBuilder()
          .maximumWeight(10_000_000)
          .<Question, OptionalDouble>weigher((question, rows) -> 100 + question.sql.length())
          .expireAfterWrite(LIFETIME)
          .build();
  private final Map<SiteId, LinkSpeed> speeds = new ConcurrentHashMap<>();

  private volatile double localMemory = Double.POSITIVE_INFINITY;

  /** A query about one table, put to that table's site. */
  record Question(Table table, String sql) {}

  /** For a link that was dropped or now leads elsewhere. */
  public void forget(SiteId site) {
    statistics.asMap().keySet().removeIf(table -> table.site().equals(site));
    estimates.asMap().keySet().removeIf(question -> question.table.site().equals(site));
    speeds.remove(site);
  }

  /** For a table that was written. */
  public void forget(Table written) {
    Predicate<Table> same =
        table -> table.site().equals(written.site()) && table.path().equals(written.path());
    statistics.asMap().keySet().removeIf(same);
    estimates.asMap().keySet().removeIf(question -> same.test(question.table));
  }

  /** Overrules measurement; NaN leaves a figure to be measured. */
  public void setNetwork(SiteId site, double roundTripSeconds, double bytesPerSecond) {
    speed(site).set(roundTripSeconds, bytesPerSecond);
  }

  /** Says how much the local site holds before it spills; until then, no result is too large. */
  public void setLocalMemory(double bytes) {
    localMemory = bytes;
  }

  double localMemory() {
    return localMemory;
  }

  public Network network(SiteId site) {
    return speed(site).network();
  }

  LinkSpeed speed(SiteId site) {
    return speeds.computeIfAbsent(site, unused -> new LinkSpeed());
  }

  @Nullable TableStatistics statistics(Table table) {
    return statistics.getIfPresent(table);
  }

  void remember(Table table, TableStatistics known) {
    statistics.put(table, known);
  }

  OptionalDouble estimate(Question question, Supplier<OptionalDouble> ask) {
    OptionalDouble rows = estimates.getIfPresent(question);
    if (rows == null) {
      rows = ask.get();
      estimates.put(question, rows);
    }
    return rows;
  }
}
