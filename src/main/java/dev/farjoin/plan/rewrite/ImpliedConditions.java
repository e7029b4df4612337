package dev.farjoin.plan.rewrite;

import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Expr.Call;
import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Expr.Parameter;
import dev.farjoin.algebra.Exprs;
import dev.farjoin.algebra.Op;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rel.Aggregate;
import dev.farjoin.algebra.Rel.Filter;
import dev.farjoin.algebra.Rel.Join;
import dev.farjoin.algebra.Rel.Project;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds conditions on one input of a join that follow from those on the join or its other input.
 */
final class ImpliedConditions {
  private ImpliedConditions() {}

  /** {@code (a = 1 AND b = 2) OR (a = 3 AND b = 4)} implies {@code a = 1 OR a = 3}. */
  static List<Expr> ofDisjunctions(List<Expr> conditions, Set<Column> side) {
    List<Expr> implied = new ArrayList<>();
    for (Expr condition : conditions) {
      if (Exprs.is(condition, Op.OR)) {
        implied.add(weakened(condition, side));
      }
    }
    return SimplifyExpressions.conditions(implied);
  }

  private static Expr weakened(Expr condition, Set<Column> side) {
    if (Exprs.is(condition, Op.AND) || Exprs.is(condition, Op.OR)) {
      return condition.withArgs(
          condition.args().stream().map(term -> weakened(term, side)).toList());
    }
    return side.containsAll(Exprs.columns(condition))
            && PushFilters.isCheapToRepeat(condition)
            && !Errors.canFail(condition)
        ? condition
        : Literal.TRUE;
  }

  /** Under {@code a = b}, what is known of a in one input holds for b in the other. */
  static List<Expr> across(List<Expr> on, Rel from, Rel to) {
    List<Expr> known = on.isEmpty() ? List.of() : bounds(from);
    if (known.isEmpty()) {
      return List.of();
    }
    Set<Column> targets = new HashSet<>(to.columns());
    List<Expr> implied = new ArrayList<>();
    for (Expr condition : on) {
      if (Exprs.is(condition, Op.EQUALS)
          && condition.args().get(0) instanceof Column a
          && condition.args().get(1) instanceof Column b) {
        Column other = targets.contains(b) ? b : a;
        if (targets.contains(other)) {
          implied.addAll(restated(known, other == b ? a : b, other));
        }
      }
    }
    if (!implied.isEmpty()) {
      implied.removeAll(bounds(to));
    }
    return implied;
  }

  private static List<Expr> restated(List<Expr> bounds, Column column, Column as) {
    return bounds.stream()
        .filter(bound -> bound.args().get(0) == column)
        .map(bound -> Exprs.substitute(bound, Map.of(column, as)))
        .toList();
  }

  /** The comparisons of a column with constants that all of a relation's rows pass. */
  private static List<Expr> bounds(Rel rel) {
    List<Expr> found = new ArrayList<>();
    if (rel instanceof Join join) {
      found.addAll(join.kind() == Join.Kind.FULL ? List.of() : bounds(join.left()));
      found.addAll(join.kind() == Join.Kind.INNER ? bounds(join.right()) : List.of());
    } else if (rel instanceof Project project) {
      List<Expr> below = bounds(project.input());
      for (int i = 0; i < project.columns().size() && !below.isEmpty(); i++) {
        if (project.values().get(i) instanceof Column source) {
          found.addAll(restated(below, source, project.columns().get(i)));
        }
      }
    } else if (rel instanceof Rel.Unary unary
        && !(rel instanceof Aggregate aggregate && !aggregate.groupingSets().isEmpty())) {
      found.addAll(bounds(unary.input()));
    }
    if (rel instanceof Filter filter) {
      filter.conditions().stream().filter(ImpliedConditions::isBound).forEach(found::add);
    }
    return found;
  }

  private static boolean isBound(Expr condition) {
    return condition instanceof Call call
        && (call.op() == Op.IN || (call.op().isComparison() && call.op() != Op.NOT_EQUALS))
        && call.args().get(0) instanceof Column
        && call.args().stream()
            .skip(1)
            .allMatch(arg -> arg instanceof Literal || arg instanceof Parameter);
  }
}
