package dev.farjoin.exec;

import dev.farjoin.algebra.SiteId;

/**
 * A distributed engine that reaches the same database as some link.
 *
 * @param site the link to the engine
 * @param catalog the engine's name for that database
 * @param workers as stated by the user, or 0 to ask the engine
 */
public record Cluster(SiteId site, String catalog, int workers) {}
