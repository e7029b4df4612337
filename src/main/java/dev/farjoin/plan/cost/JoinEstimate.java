package dev.farjoin.plan.cost;

import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Rel.Join;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Estimates the size of a join. */
final class JoinEstimate {
  private JoinEstimate() {}

  static Estimate of(Join.Kind kind, Estimate left, Estimate right, List<Expr> conditions) {
    List<Comparison> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    for (Expr condition : conditions) {
      Comparison.of(condition, left::has, right::has)
          .filter(Comparison::isEquality)
          .ifPresentOrElse(keys::add, () -> others.add(condition));
    }
    double combinations = combinations(left, right, keys);
    Map<Column, ColumnFacts> both = new HashMap<>(left.columns());
    both.putAll(right.columns());
    double pairs = left.rows() * right.rows() / combinations;
    double passing = 1;
    if (!others.isEmpty()) {
      Estimate joined = new Estimate(Math.max(pairs, 1e6), both);
      passing = Selectivity.filter(joined, others).rows() / joined.rows();
    }
    double matches = pairs * passing;
    double leftMatched =
        matchedShare(right, keys.stream().map(Comparison::right).toList(), combinations, passing);
    double rightMatched =
        matchedShare(left, keys.stream().map(Comparison::left).toList(), combinations, passing);
    return switch (kind) {
      case SEMI -> left.resized(left.rows() * leftMatched);
      // Keys that all seem to match seldom do, or nobody would ask.
      case ANTI -> left.resized(left.rows() * Math.max(0.1, 1 - leftMatched));
      case INNER ->
          combine(
              matches,
              left.resized(Math.min(matches, left.rows() * leftMatched)),
              right.resized(Math.min(matches, right.rows() * rightMatched)));
      case LEFT ->
          combine(Math.max(left.rows(), matches), left, right.resized(right.rows() * rightMatched));
      case FULL -> combine(Math.max(matches, Math.max(left.rows(), right.rows())), left, right);
    };
  }

  /** The share of one side's rows that find a partner on the other side. */
  private static double matchedShare(
      Estimate other, List<Expr> keys, double combinations, double passing) {
    double distinct = other.distinct(keys);
    double somePass =
        passing >= 1 ? 1 : -Math.expm1(other.rows() / distinct * Math.log1p(-passing));
    return Math.min(1, distinct / combinations) * somePass;
  }

  private static Estimate combine(double rows, Estimate left, Estimate right) {
    Map<Column, ColumnFacts> columns = new HashMap<>(left.columns());
    columns.putAll(right.columns());
    return new Estimate(rows, columns);
  }

  /** One in how many pairs of rows agree on the keys. */
  private static double combinations(Estimate left, Estimate right, List<Comparison> keys) {
    Map<List<Object>, Key> composites = new HashMap<>();
    double reducedTo = 1;
    for (Comparison key : keys) {
      ColumnFacts first = left.of(key.left());
      ColumnFacts second = right.of(key.right());
      if (key.left().equals(second.reducedBy())) {
        reducedTo = Math.max(reducedTo, second.reducedTo());
      } else if (key.right().equals(first.reducedBy())) {
        reducedTo = Math.max(reducedTo, first.reducedTo());
      } else {
        composites.merge(
            List.of(table(first, key.left()), table(second, key.right())),
            Key.of(first, second),
            Key::and);
      }
    }
    return composites.values().stream()
        .mapToDouble(Key::combinations)
        .reduce(reducedTo, (a, b) -> a * b);
  }

  private static Object table(ColumnFacts facts, Expr otherwise) {
    return facts.origin() == null ? otherwise : facts.origin().source();
  }

  /**
   * The columns on which two tables are joined. Together they are taken to be a key of the smaller
   * table rather than independent, which would make the join look nearly empty.
   */
  private record Key(double product, double widest, double tableRows) {
    static Key of(ColumnFacts first, ColumnFacts second) {
      double domain = Math.max(first.domain(), second.domain());
      return new Key(domain, domain, Math.min(tableRows(first), tableRows(second)));
    }

    private static double tableRows(ColumnFacts facts) {
      return facts.origin() == null ? Double.POSITIVE_INFINITY : facts.origin().rows();
    }

    Key and(Key other) {
      return new Key(product * other.product, Math.max(widest, other.widest), tableRows);
    }

    double combinations() {
      return Math.max(widest, Math.min(product, tableRows));
    }
  }
}
