package dev.farjoin.site.mariadb;

import dev.farjoin.error.Failure;
import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.jdbc.JdbcConnection;
import java.util.Properties;
import org.mariadb.jdbc.Driver;

/** Links to {@code jdbc:mariadb:} URLs, which serve MySQL too. */
public final class MariaDbVendor implements Vendor {
  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:mariadb:");
  }

  @Override
  public SiteConnection connect(Endpoint endpoint) {
    Properties properties = new Properties();
    properties.put("connectTimeout", Long.toString(endpoint.connectTimeout().toMillis()));
    properties.put("allowMultiQueries", "true");
    properties.put("socketFactory", Sockets.class.getName());
    Sockets.takeLatest();
    // Else a server could ask for any file that this process can read.
    properties.put("allowLocalInfile", "false");
    try {
      return JdbcConnection.open(
          endpoint, new Driver(), properties, jdbc -> new MariaDbConnection(endpoint, jdbc));
    } catch (Failure failure) {
      throw failure.fullText().matches("(?is).*\\b(ssl|tls)\\b.*")
          ? failure.withHint(
              "The driver insists on TLS. For a server without it, add sslMode=disable to the"
                  + " connect string.")
          : failure;
    }
  }
}
