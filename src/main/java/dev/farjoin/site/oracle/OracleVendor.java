package dev.farjoin.site.oracle;

import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.common.XaTransactions;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import javax.sql.XAConnection;
import oracle.jdbc.xa.client.OracleXADataSource;

/** Links to {@code jdbc:oracle:} databases. */
public final class OracleVendor implements Vendor {
  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:oracle:");
  }

  @Override
  public SiteConnection connect(Endpoint endpoint) {
    return XaTransactions.open(
        endpoint, () -> open(endpoint), (xa, jdbc) -> new OracleConnection(endpoint, xa, jdbc));
  }

  private static XAConnection open(Endpoint endpoint) throws SQLException {
    Properties properties = new Properties();
    properties.put(
        "oracle.net.CONNECT_TIMEOUT", Long.toString(endpoint.connectTimeout().toMillis()));
    // An older server refuses a log-in from a zone whose name it does not know.
    properties.put("oracle.jdbc.timezoneAsRegion", "false");
    OracleXADataSource source = new OracleXADataSource();
    source.setURL(endpoint.url());
    source.setConnectionProperties(properties);
    Optional.ofNullable(endpoint.user()).ifPresent(source::setUser);
    Optional.ofNullable(endpoint.password()).ifPresent(source::setPassword);
    try {
      return source.getXAConnection();
    } catch (SQLException refusal) {
      // Oracle's own states do not tell a failure to connect from any other.
      throw new SQLException(
          refusal.getMessage(), refusal.getErrorCode() == 1017 ? "28000" : "08001");
    }
  }
}
