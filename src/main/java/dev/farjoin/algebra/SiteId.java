package dev.farjoin.algebra;

/** A place where SQL runs: a link, by its name, or the local database. */
public record SiteId(String name) {
  public static final SiteId LOCAL = new SiteId("");

  public boolean isLocal() {
    return name.isEmpty();
  }

  @Override
  public String toString() {
    return isLocal() ? "local" : name;
  }
}
