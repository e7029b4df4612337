package dev.farjoin.engine;

import dev.farjoin.algebra.Type;

/** The name and type of a result's column, or of a bind. */
public record Heading(String name, Type type) {}
