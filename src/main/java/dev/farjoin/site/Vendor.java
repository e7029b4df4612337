package dev.farjoin.site;

/**
 * Opens connections to one kind of database. Making a vendor and asking it about a URL loads no
 * driver; {@link #connect} instantiates the driver itself, so it works in any class loader.
 */
public interface Vendor {
  boolean accepts(String url);

  SiteConnection connect(Endpoint endpoint);
}
