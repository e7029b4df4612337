package dev.farjoin.algebra;

import java.util.List;
import java.util.function.UnaryOperator;

/** One term of an ORDER BY. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) {
  public static SortKey ascending(Expr value) {
    return new SortKey(value, false, false);
  }

  public static List<SortKey> map(List<SortKey> keys, UnaryOperator<Expr> change) {
    return keys.stream()
        .map(key -> new SortKey(change.apply(key.value), key.descending, key.nullsFirst))
        .toList();
  }
}
