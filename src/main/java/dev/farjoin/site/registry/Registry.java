package dev.farjoin.site.registry;

import java.nio.file.Path;

/** The one place that knows every kind of database by name. */
public final class Registry {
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
    drivers.driverFor(ConnectStrings.resolve(connectString, names).url());
  }

  private static Path location(String property, String variable, String usualName) {
    String chosen = System.getProperty(property, System.getenv(variable));
    return chosen == null || chosen.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".farjoin", usualName)
        : Path.of(chosen);
  }
}
