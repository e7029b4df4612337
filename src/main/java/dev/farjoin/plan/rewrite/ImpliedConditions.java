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
    List<Expr> implied = new ArrayList<>();
    for (Expr condition : on) {
      if (Exprs.is(condition, Op.EQUALS)
          && condition.args().get(0) instanceof Column a
          && condition.args().get(1) instanceof Column b) {
        Column known = from.columns().contains(a) ? a : b;
        Column other = known == a ? b : a;
        if (from.columns().contains(known) && to.columns().contains(other)) {
          List<Expr> bounds = bounds(from, known, other);
          if (!bounds.isEmpty()) {
            bounds.removeAll(bounds(to, other, other));
            implied.addAll(bounds);
          }
        }
      }
    }
    return implied;
  }

  /**
   * The comparisons with constants that all of a column's values pass, written for another column.
   */
  private static List<Expr> bounds(Rel rel, Column column, Column as) {
    List<Expr> found = new ArrayList<>();
    if (rel instanceof Filter filter) {
      found.addAll(bounds(filter.input(), column, as));
      filter.conditions().stream()
          .filter(c -> isBound(c, column))
          .forEach(c -> found.add(Exprs.substitute(c, Map.of(column, as))));
    } else if (rel instanceof Project project) {
      if (project.values().get(project.columns().indexOf(column)) instanceof Column source
          && project.input().columns().contains(source)) {
        found.addAll(bounds(project.input(), source, as));
      }
    } else if (rel instanceof Join join) {
      boolean isLeft = join.left().columns().contains(column);
      if (isLeft ? join.kind() != Join.Kind.FULL : join.kind() == Join.Kind.INNER) {
        found.addAll(bounds(isLeft ? join.left() : join.right(), column, as));
      }
    } else if (rel instanceof Rel.Unary unary
        && unary.input().columns().contains(column)
        && !(rel instanceof Aggregate aggregate && !aggregate.groupingSets().isEmpty())) {
      found.addAll(bounds(unary.input(), column, as));
    }
    return found;
  }

  private static boolean isBound(Expr condition, Column column) {
    return condition instanceof Call call
        && (call.op() == Op.IN || (call.op().isComparison() && call.op() != Op.NOT_EQUALS))
        && call.args().get(0) == column
        && call.args().stream()
            .skip(1)
            .allMatch(arg -> arg instanceof Literal || arg instanceof Parameter);
  }
}
