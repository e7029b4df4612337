package dev.farjoin.site.trino;

import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.jdbc.JdbcConnection;
import io.trino.jdbc.TrinoDriver;
import java.util.Properties;

/** Links to {@code jdbc:trino:} clusters. */
public final class TrinoVendor implements Vendor {
  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:trino:");
  }

  @Override
  public SiteConnection connect(Endpoint endpoint) {
    Properties properties = new Properties();
    // The driver refuses a property that the URL has too.
    if (!endpoint.url().matches(".*[?&]timeout=.*")) {
      properties.put("timeout", endpoint.connectTimeout().toMillis() + "ms");
    }
    return JdbcConnection.open(
        endpoint, new TrinoDriver(), properties, jdbc -> new TrinoConnection(endpoint, jdbc));
  }
}
