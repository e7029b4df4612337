package dev.farjoin.algebra;

/** One mention of a table in a query. Its identity is what hints point at. */
public final class Source {
  private final String alias;

  public Source(String alias) {
    this.alias = alias;
  }

  public String alias() {
    return alias;
  }
}
