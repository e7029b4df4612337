package dev.farjoin.plan.cost;

/** The speed of the way to a site. */
public record Network(double roundTripSeconds, double bytesPerSecond) {}
