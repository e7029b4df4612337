package dev.farjoin.catalog;

import org.jspecify.annotations.Nullable;

/** A change to the catalog: what a name stands for from now on, or null for nothing. */
public record Edit(Entry.Kind kind, String name, @Nullable Entry entry) {
  public static Edit put(Entry entry) {
    return new Edit(entry.kind(), entry.name(), entry);
  }

  public static Edit remove(Entry entry) {
    return new Edit(entry.kind(), entry.name(), null);
  }
}
