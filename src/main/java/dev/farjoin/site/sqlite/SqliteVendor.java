package dev.farjoin.site.sqlite;

import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.jdbc.JdbcConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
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
        endpoint, () -> open(endpoint.url(), config), jdbc -> new SqliteConnection(endpoint, jdbc));
  }

  /** SQLite's message does not name the file. */
  private static Connection open(String url, SQLiteConfig config) throws SQLException {
    try {
      return JDBC.createConnection(url, config.toProperties());
    } catch (SQLiteException refusal) {
      boolean missing = refusal.getResultCode() == SQLiteErrorCode.SQLITE_CANTOPEN;
      throw missing
          ? new SQLException(url + " does not exist, or cannot be opened", "08001")
          : refusal;
    }
  }
}
