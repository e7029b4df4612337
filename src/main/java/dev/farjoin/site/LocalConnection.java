package dev.farjoin.site;

import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Table;
import dev.farjoin.algebra.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the local site, which can also hold a statement's intermediate results. Unlike
 * other connections, it takes calls from several threads, provided that no stream from {@link
 * #query} is open meanwhile.
 */
public interface LocalConnection extends SiteConnection {
  /** Holds Farjoin's own tables. It always exists, and only two-part paths reach into it. */
  String CATALOG_SCHEMA = "farjoin";

  /** A new, empty table that only this connection sees; there may be no types. */
  Table createStage(List<Type> types);

  /** Opens a stage or a user's table for loading; several loaders may share a table. */
  Loader load(Table table);

  /** Runs a query into a stage, and returns the number of rows. */
  long insert(Table stage, Rel query);

  /** The same as the dialect's select, after registering the Java functions that it calls. */
  String prepare(Rel query);

  /** A query's whole result, safe while other threads load. A stage is read in its load order. */
  List<@Nullable Object[]> fetch(Rel query);

  /** Frees one stage that no loader or query still uses. */
  void dropStage(Table stage);

  /** Drops every stage of this connection. */
  void dropStages();
}
