package dev.farjoin.plan.rewrite;

import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Exprs;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rel.Join;
import dev.farjoin.algebra.Rel.Project;
import dev.farjoin.algebra.Rel.SetOp;
import dev.farjoin.algebra.Rel.Sort;
import dev.farjoin.algebra.Rels;
import dev.farjoin.algebra.SortKey;
import java.util.List;
import java.util.Map;

/**
 * Moves a top-N below projections, and repeats it in each branch of a UNION ALL and on the
 * preserved side of a left join, where each row gives at least one. An inner join stops it: the
 * first n rows of one side may have no partner.
 */
final class PushLimits {
  private PushLimits() {}

  static Rel apply(Rel query) {
    return Rels.rewriteAll(
        query, rel -> rel instanceof Sort sort && sort.dropsRows() ? push(sort) : rel);
  }

  private static Rel push(Sort sort) {
    Rel input = sort.input();
    if (input instanceof Sort inner && !inner.dropsRows()) {
      return push(
          new Sort(
              inner.input(),
              sort.keys().isEmpty() ? inner.keys() : sort.keys(),
              sort.offset(),
              sort.limit()));
    }
    if (input instanceof Project project) {
      Map<Column, Expr> values = Rels.definitions(project);
      List<SortKey> keys = substituted(sort.keys(), values);
      if (keys.stream()
          .allMatch(
              key ->
                  key.value() instanceof Column column
                      && project.input().columns().contains(column))) {
        return project.withInput(
            push(new Sort(project.input(), keys, sort.offset(), sort.limit())));
      }
    }
    long offset = sort.offset() == null ? 0 : rows(sort.offset());
    long limit = sort.limit() == null ? -1 : rows(sort.limit());
    return offset < 0 || limit < 0 || offset + limit < 0
        ? sort
        : sort.withInput(repeat(input, sort.keys(), offset + limit));
  }

  private static long rows(Expr count) {
    return count instanceof Literal literal && literal.value() instanceof Number rows
        ? rows.longValue()
        : -1;
  }

  private static Rel repeat(Rel rel, List<SortKey> keys, long rows) {
    if (!keys.stream().allMatch(key -> PushFilters.isCheapToRepeat(key.value()))) {
      return rel;
    } else if (rel instanceof Project project) {
      return project.withInput(
          repeat(project.input(), substituted(keys, Rels.definitions(project)), rows));
    } else if (rel instanceof SetOp union && union.isUnionAll()) {
      return Rels.mapInputs(
          union,
          branch ->
              top(
                  branch,
                  substituted(keys, Rels.byPosition(union.columns(), branch.columns())),
                  rows));
    } else if (rel instanceof Join join
        && join.kind() == Join.Kind.LEFT
        && keys.stream()
            .allMatch(key -> join.left().columns().containsAll(Exprs.columns(key.value())))) {
      return new Join(join.kind(), top(join.left(), keys, rows), join.right(), join.conditions());
    }
    return rel;
  }

  private static Rel top(Rel input, List<SortKey> keys, long rows) {
    return Cardinality.isBounded(input)
        ? input
        : push(new Sort(input, keys, null, Literal.of(rows)));
  }

  private static List<SortKey> substituted(List<SortKey> keys, Map<Column, Expr> values) {
    return SortKey.map(keys, key -> Exprs.substitute(key, values));
  }
}
