package dev.farjoin.site.standard;

import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.jdbc.JdbcConnection;
import java.sql.Driver;
import java.util.Properties;

/** Links through a driver that no other vendor knows. */
public final class StandardVendor implements Vendor {
  private final Driver driver;

  public StandardVendor(Driver driver) {
    this.driver = driver;
  }

  @Override
  public boolean accepts(String url) {
    return true;
  }

  @Override
  public SiteConnection connect(Endpoint endpoint) {
    return JdbcConnection.open(
        endpoint, driver, new Properties(), jdbc -> new StandardConnection(endpoint, jdbc));
  }
}
