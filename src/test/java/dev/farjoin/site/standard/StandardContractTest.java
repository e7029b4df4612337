package dev.farjoin.site.standard;

import dev.farjoin.algebra.Op;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.contract.SiteContract;
import dev.farjoin.testing.Site;
import java.util.EnumSet;
import java.util.Set;

class StandardContractTest extends SiteContract {
  private final Site site = new Site(Site.Kind.HSQLDB);

  @Override
  public SiteConnection connect(boolean writable) {
    return connect(site, writable);
  }

  @Override
  public Set<Op> neverRuns() {
    Set<Op> declined = EnumSet.complementOf(EnumSet.range(Op.AND, Op.COALESCE));
    declined.remove(Op.CAST);
    return declined;
  }

  @Override
  protected void closeSite() {
    site.close();
  }
}
