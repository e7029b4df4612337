package dev.farjoin.site.sqlite;

import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.jdbc.JdbcConnection;
import java.util.regex.Pattern;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** Links to {@code jdbc:sqlite:} files. */
public final class SqliteVendor implements Vendor {
  private static final Pattern ASKS_TO_CREATE =
      Pattern.compile("[?&](mode=(rwc|memory)|open_mode=)");

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:sqlite:");
  }

  @Override
  public SiteConnection connect(Endpoint endpoint) {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout((int) endpoint.connectTimeout().toMillis());
    if (endpoint.readOnly()) {
      config.setReadOnly(true);
    } else if (!ASKS_TO_CREATE.matcher(endpoint.url()).find()) {
      // A mistyped path must not become a new, empty database.
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    }
    return JdbcConnection.open(
        endpoint,
        () -> JDBC.createConnection(endpoint.url(), config.toProperties()),
        jdbc -> new SqliteConnection(endpoint, jdbc));
  }
}
