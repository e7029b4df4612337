package dev.farjoin.exec.transaction;

import com.google.common.collect.ImmutableListMultimap;
import dev.farjoin.algebra.SiteId;
import dev.farjoin.exec.pool.Meter;

/** The meters of every connection that one statement has used. Any thread may read it. */
public final class Ledger {
  private final ImmutableListMultimap.Builder<SiteId, Meter> meters =
      ImmutableListMultimap.builder();

  synchronized void add(SiteId link, Meter meter) {
    meters.put(link, meter);
  }

  public synchronized ImmutableListMultimap<SiteId, Meter> meters() {
    return meters.build();
  }
}
