package dev.farjoin.site.registry;

import dev.farjoin.site.Endpoint;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.site.Vendor;
import dev.farjoin.site.duckdb.DuckVendor;
import dev.farjoin.site.farjoin.FarjoinConnection;
import dev.farjoin.site.h2.H2Vendor;
import dev.farjoin.site.mariadb.MariaDbVendor;
import dev.farjoin.site.oracle.OracleVendor;
import dev.farjoin.site.postgres.PostgresVendor;
import dev.farjoin.site.sqlite.SqliteVendor;
import dev.farjoin.site.sqlserver.SqlServerVendor;
import dev.farjoin.site.standard.StandardVendor;
import dev.farjoin.site.trino.TrinoVendor;
import java.nio.file.Path;
import java.util.List;

/** The one place that knows every kind of database by name. */
public final class Registry {
  private static final List<Vendor> VENDORS =
      List.of(
          new PostgresVendor(FarjoinConnection::recognise),
          new DuckVendor(),
          new MariaDbVendor(),
          new SqliteVendor(),
          new H2Vendor(),
          new OracleVendor(),
          new SqlServerVendor(),
          new TrinoVendor());

  private final NamesFile names;
  private final DriversFolder drivers;

  public Registry(Path namesFile, Path driversFolder) {
    this.names = new NamesFile(namesFile);
    this.drivers = new DriversFolder(driversFolder);
  }

  /** With the names file and drivers folder that the system properties or environment name. */
  public static Registry standard() {
    return new Registry(
        location("farjoin.names", "FARJOIN_NAMES", "names"),
        location("farjoin.drivers", "FARJOIN_DRIVERS", "drivers"));
  }

  /** Fails where the connect string leads nowhere; it contacts no server. */
  public void check(String connectString) {
    vendorFor(ConnectStrings.resolve(connectString, names).url());
  }

  /** Opens a connection; in place of a URL, the endpoint may have any form of connect string. */
  public SiteConnection connect(Endpoint link) {
    Address address = ConnectStrings.resolve(link.url(), names);
    Endpoint endpoint =
        new Endpoint(
            link.site(),
            address.url(),
            link.user() != null ? link.user() : address.user(),
            link.password() != null ? link.password() : address.password(),
            link.connectTimeout(),
            link.statementTimeout(),
            link.readOnly());
    return vendorFor(address.url()).connect(endpoint);
  }

  private Vendor vendorFor(String url) {
    for (Vendor vendor : VENDORS) {
      if (vendor.accepts(url)) {
        return vendor;
      }
    }
    return new StandardVendor(drivers.driverFor(url));
  }

  private static Path location(String property, String variable, String usualName) {
    String chosen = System.getProperty(property, System.getenv(variable));
    return chosen == null || chosen.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".farjoin", usualName)
        : Path.of(chosen);
  }
}
