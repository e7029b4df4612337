package dev.farjoin.site.postgres;

import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.jdbc.JdbcConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;

/** Links to PostgreSQL. */
public final class PostgresVendor implements Vendor {
  /** How long after a statement's time-out a silent server is given up on. */
  private static final int GRACE_SECONDS = 5;

  private final Lookalike lookalike;

  /** Takes over a connection to another product that speaks PostgreSQL's protocol. */
  public interface Lookalike {
    Optional<SiteConnection> recognise(Endpoint endpoint, Connection jdbc) throws SQLException;
  }

  public PostgresVendor() {
    this((endpoint, jdbc) -> Optional.empty());
  }

  /** The lookalike is asked before any SQL is sent. */
  public PostgresVendor(Lookalike lookalike) {
    this.lookalike = lookalike;
  }

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:postgresql:");
  }

  @Override
  public SiteConnection connect(Endpoint endpoint) {
    return Linker.connect(endpoint, lookalike);
  }

  /** Apart, so that the driver is loaded only when a link is used. */
  private static final class Linker {
    static SiteConnection connect(Endpoint endpoint, Lookalike lookalike) {
      String connectSeconds = Long.toString((endpoint.connectTimeout().toMillis() + 999) / 1000);
      Properties properties = new Properties();
      properties.put("ApplicationName", "Farjoin");
      properties.put("assumeMinServerVersion", "12");
      properties.put("tcpKeepAlive", "true");
      properties.put("connectTimeout", connectSeconds);
      properties.put("socketTimeout", connectSeconds);
      properties.put("cancelSignalTimeout", "1");
      long statement = endpoint.statementTimeout().toMillis();
      int silence =
          statement == 0 ? 0 : (int) Math.min(Integer.MAX_VALUE, statement + GRACE_SECONDS * 1000L);
      return JdbcConnection.open(
          endpoint,
          new org.postgresql.Driver(),
          properties,
          jdbc -> {
            Optional<SiteConnection> other = lookalike.recognise(endpoint, jdbc);
            SiteConnection connection =
                other.isPresent() ? other.get() : new PostgresConnection(endpoint, jdbc);
            jdbc.setNetworkTimeout(Runnable::run, silence);
            return connection;
          });
    }
  }
}
