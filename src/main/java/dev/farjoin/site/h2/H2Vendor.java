package dev.farjoin.site.h2;

import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.common.XaTransactions;
import java.util.regex.Pattern;
import org.h2.jdbcx.JdbcDataSource;

/** Links to {@code jdbc:h2:} databases. */
public final class H2Vendor implements Vendor {
  private static final Pattern MAY_CREATE = Pattern.compile("(?i)^jdbc:h2:mem:|;(IFEXISTS|INIT)=");

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:h2:");
  }

  @Override
  public SiteConnection connect(Endpoint endpoint) {
    return XaTransactions.open(
        endpoint,
        () -> source(endpoint).getXAConnection(),
        (xa, jdbc) -> new H2Connection(endpoint, xa, jdbc));
  }

  private static JdbcDataSource source(Endpoint endpoint) {
    String url = endpoint.url().replaceFirst(";$", "");
    // A mistyped path must not become a new, empty database.
    String exists = MAY_CREATE.matcher(url).find() ? "" : ";IFEXISTS=TRUE";
    JdbcDataSource source = new JdbcDataSource();
    source.setURL(url + exists);
    source.setUser(endpoint.user());
    source.setPassword(endpoint.password());
    return source;
  }
}
