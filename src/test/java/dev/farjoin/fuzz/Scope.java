package dev.farjoin.fuzz;

import java.util.List;
import java.util.stream.Stream;

/**
 * What an expression may refer to.
 *
 * @param values the columns of its own query block, or the keys of its groups
 * @param outer the columns of the blocks around it
 * @param identity values that together tell all distinct rows apart
 * @param ungrouped what aggregates range over; null where there may be none
 * @param rows about how often the expression is evaluated
 * @param nesting how many more levels of subquery are allowed
 */
record Scope(
    List<Node> values,
    List<Node> outer,
    List<Node> identity,
    Scope ungrouped,
    int rows,
    int nesting) {
  static Scope top(int nesting) {
    return new Scope(List.of(), List.of(), List.of(), null, 1, nesting);
  }

  /** The empty scope of a subquery, which sees only this one's plain columns. */
  Scope inner() {
    List<Node> seen =
        Stream.concat(values.stream().filter(Scope::isColumn), outer.stream()).toList();
    return new Scope(List.of(), seen, List.of(), null, rows, nesting - 1);
  }

  /** The empty scope of a query in this one's FROM. */
  Scope beside() {
    return new Scope(List.of(), outer, List.of(), null, rows, nesting - 1);
  }

  Scope withValues(List<Node> values, List<Node> identity, int count) {
    return new Scope(values, outer, identity, null, rows * Math.max(1, count), nesting);
  }

  /** An aggregate of only outer columns would belong to the outer query, so it sees none. */
  Scope grouped(List<Node> keys, List<Node> identity) {
    Scope own = new Scope(values, List.of(), this.identity, null, rows, nesting);
    return new Scope(keys, outer, identity, own, rows, nesting);
  }

  Scope withoutSubqueries() {
    return new Scope(values, outer, identity, ungrouped, rows, 0);
  }

  static boolean isColumn(Node node) {
    return node instanceof Node.Form form
        && form.children().isEmpty()
        && form.text().matches("a\\d+\\.\\w+");
  }
}
