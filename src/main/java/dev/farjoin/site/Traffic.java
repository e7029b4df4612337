package dev.farjoin.site;

/**
 * What a connection has carried since it opened. Bytes are estimated from the values where the
 * driver hides the wire.
 *
 * @param waitNanos time spent waiting for the site
 * @param fastestTripNanos the quickest request and answer seen, which bounds the link's latency
 */
public record Traffic(
    long bytesSent, long bytesReceived, long roundTrips, long waitNanos, long fastestTripNanos) {}
