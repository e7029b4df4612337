package dev.farjoin.site.duckdb;

import dev.farjoin.algebra.Op;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.contract.SiteContract;
import dev.farjoin.testing.Site;
import java.util.Set;

class DuckContractTest extends SiteContract {
  private final Site site = new Site(Site.Kind.DUCKDB);

  DuckContractTest() {
    site.execute("CHECKPOINT");
  }

  @Override
  public SiteConnection connect(boolean writable) {
    return connect(site, writable);
  }

  @Override
  public Set<Op> neverRuns() {
    return Set.of();
  }

  @Override
  protected void closeSite() {
    site.close();
  }
}
