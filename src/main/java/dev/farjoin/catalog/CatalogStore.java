package dev.farjoin.catalog;

import dev.farjoin.site.LocalConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The committed catalog. In a directory it is a table of the local database, with a row for each
 * attribute, so that it commits together with the data.
 */
public final class CatalogStore {
  /** Ends the name of each attribute whose value is a key of the {@link Secrets}. */
  static final String SECRET = ".secret";

  private final Secrets secrets;
  private final @Nullable SystemTable table;
  private volatile Catalog current = Catalog.EMPTY;

  /** An empty catalog in memory. */
  public CatalogStore() {
    secrets = new Secrets(null);
    table = null;
  }

  public CatalogStore(Directory directory, LocalConnection local) {
    secrets = new Secrets(directory);
    table = new SystemTable(local, "catalog", 3, "kind", "name", "attribute", "value");
    Map<List<String>, Map<String, String>> attributes = new HashMap<>();
    for (List<String> row : table.read(local)) {
      attributes
          .computeIfAbsent(row.subList(0, 2), entry -> new HashMap<>())
          .put(row.get(2), row.get(3));
    }
    List<Edit> edits = new ArrayList<>();
    attributes.forEach(
        (key, values) ->
            edits.add(Edit.put(new Entry(Entry.Kind.valueOf(key.get(0)), key.get(1), values))));
    current = current.with(edits);
  }

  public Catalog current() {
    return current;
  }

  public Secrets secrets() {
    return secrets;
  }

  public boolean isStored() {
    return table != null;
  }

  /** Writes edits in the connection's transaction; {@link #publish} them once it has committed. */
  public void write(LocalConnection local, List<Edit> edits) {
    if (table == null) {
      return;
    }
    for (Edit edit : edits) {
      String kind = edit.kind().name();
      table.delete(local, List.of(List.of(kind, edit.name())));
      Entry entry = edit.entry();
      if (entry != null) {
        List<List<String>> rows = new ArrayList<>();
        entry
            .attributes()
            .forEach((key, value) -> rows.add(List.of(kind, edit.name(), key, value)));
        table.insert(local, rows);
      }
    }
  }

  public synchronized void publish(List<Edit> edits) {
    current = current.with(edits);
  }

  /** Erases the passwords that nothing refers to. No edit that adds one may be under way. */
  public void eraseUnusedSecrets() {
    Set<String> used = new HashSet<>();
    for (Entry.Kind kind : List.of(Entry.Kind.LINK, Entry.Kind.USER)) {
      for (Entry entry : current.all(kind)) {
        entry.attributes().entrySet().stream()
            .filter(attribute -> attribute.getKey().endsWith(SECRET))
            .forEach(attribute -> used.add(attribute.getValue()));
      }
    }
    secrets.keepOnly(used);
  }
}
