package dev.farjoin.site.sql;

import dev.farjoin.algebra.Column;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns that an expression can see: its own SELECT's, then those around it. */
record Scope(Map<Column, Binding> columns, @Nullable Scope outer) {
  Sql find(Column column) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      Binding binding = scope.columns.get(column);
      if (binding != null) {
        return binding.sql();
      }
    }
    throw new IllegalStateException("no operator defines column " + column);
  }
}
