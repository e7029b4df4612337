package dev.farjoin.site.farjoin;

import dev.farjoin.algebra.Op;
import dev.farjoin.algebra.SiteId;
import dev.farjoin.engine.Database;
import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.contract.SiteContract;
import dev.farjoin.site.registry.Registry;
import java.time.Duration;
import java.util.Set;

class FarjoinContractTest extends SiteContract {
  private final Node node = new Node();

  @Override
  public SiteConnection connect(boolean writable) {
    return Registry.standard()
        .connect(
            new Endpoint(
                new SiteId("far"),
                node.url(),
                Database.OWNER,
                Node.PASSWORD,
                Duration.ofSeconds(30),
                Duration.ZERO,
                !writable));
  }

  @Override
  public Set<Op> neverRuns() {
    return Set.of();
  }

  @Override
  protected void closeSite() {
    node.close();
  }
}
