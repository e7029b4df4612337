package dev.farjoin.plan.rewrite;

import dev.farjoin.algebra.Rel;

/** The rewrites, in the order in which they are applied. */
public final class Rewriter {
  private Rewriter() {}

  public static Rel withValuesKnown(Rel statement) {
    return statement;
  }
}
