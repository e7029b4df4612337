package dev.farjoin.site.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerXADataSource;
import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.common.XaTransactions;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.XAConnection;

/** Links to {@code jdbc:sqlserver:} databases. */
public final class SqlServerVendor implements Vendor {
  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:sqlserver:");
  }

  @Override
  public SiteConnection connect(Endpoint endpoint) {
    return XaTransactions.open(
        endpoint, () -> open(endpoint), (xa, jdbc) -> new SqlServerConnection(endpoint, xa, jdbc));
  }

  private static XAConnection open(Endpoint endpoint) throws SQLException {
    SQLServerXADataSource source = new SQLServerXADataSource();
    source.setURL(endpoint.url());
    source.setLoginTimeout((int) Math.max(1, endpoint.connectTimeout().toSeconds()));
    Optional.ofNullable(endpoint.user()).ifPresent(source::setUser);
    Optional.ofNullable(endpoint.password()).ifPresent(source::setPassword);
    return source.getXAConnection();
  }
}
