package dev.farjoin.exec.pool;

import dev.farjoin.algebra.SiteId;
import dev.farjoin.site.Traffic;

/**
 * One statement that was sent to a link, and has ended.
 *
 * @param rows those read, or those written
 */
public record RemoteCall(
    SiteId link, String sql, long rows, Traffic traffic, long startNanos, long nanos) {}
