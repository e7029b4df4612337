package dev.farjoin.fuzz;

import static dev.farjoin.fuzz.Node.text;
import static dev.farjoin.fuzz.Node.value;

import dev.farjoin.fuzz.Joins.From;
import dev.farjoin.fuzz.Rows.Output;
import java.util.ArrayList;
import java.util.List;

/** Makes the queries that stand within expressions; most are correlated. */
final class Subqueries {
  /** Bounds the pairs of rows that a database looks at if it runs a subquery once a row. */
  private static final int PAIRS = 5000;

  private final Generator generator;
  private final Dice dice;

  Subqueries(Generator generator) {
    this.generator = generator;
    this.dice = generator.dice;
  }

  Node condition(Scope scope) {
    int form = dice.weighted(6, 6, 2, 3);
    List<Output> outputs = new ArrayList<>();
    List<Node> left = new ArrayList<>();
    for (int i = 0; i < (form == 2 ? 2 : 1); i++) {
      Sort sort =
          dice.percent(70)
              ? dice.pick(List.of(Sort.INT, Sort.TEXT))
              : generator.expressions.anySort(scope);
      outputs.add(generator.selects.output(i, sort));
      left.add(generator.expressions.value(sort, scope.withoutSubqueries(), dice.weighted(4, 1)));
    }
    Node query =
        generator
            .queries
            .nested(
                form > 0 && dice.percent(50) ? unrelated(scope) : scope.inner(),
                outputs,
                room(scope))
            .node();
    String not = dice.word("", "NOT ");
    return switch (form) {
      case 0 -> value(Sort.BOOL, "(" + not + "EXISTS ({0}))", query);
      case 1 -> value(Sort.BOOL, "({0} " + not + "IN ({1}))", left.get(0), query);
      case 2 ->
          value(Sort.BOOL, "(({0}, {1}) " + not + "IN ({2}))", left.get(0), left.get(1), query);
      default ->
          value(
              Sort.BOOL,
              "({0} "
                  + dice.word("=", "<>", "<", "<=", ">", ">=")
                  + dice.word(" ANY", " ALL", " SOME")
                  + " ({1}))",
              left.get(0),
              query);
    };
  }

  /** Gives at most one row: it is a total, the first in an order, or a look-up by unique key. */
  Node scalar(Sort sort, Scope scope) {
    Scope inner = dice.percent(25) ? unrelated(scope) : scope.inner();
    List<Output> outputs = List.of(generator.selects.output(0, sort));
    int form = dice.weighted(6, 2, 2);
    if (form == 0) {
      From from = generator.joins.from(1 + dice.weighted(8, 2), inner, room(scope));
      return value(
          sort,
          "({0})",
          generator.selects.select(from, inner, outputs, Selects.Style.TOTAL).node());
    } else if (form == 1) {
      Rows rows = generator.queries.block(inner, outputs, room(scope));
      return value(sort, "({0}{1} LIMIT 1)", rows.node(), generator.queries.order(rows));
    }
    From table = generator.joins.table(room(scope));
    Node key =
        generator.expressions.column(Sort.INT, inner.withValues(inner.outer(), List.of(), 1));
    Node item = generator.expressions.value(sort, table.in(inner), dice.weighted(2, 1));
    return value(
        sort,
        "(SELECT {0} FROM {1}{2})",
        item,
        table.node(),
        text(" WHERE {0} = {1}", table.identity().get(0), key));
  }

  private static Scope unrelated(Scope scope) {
    return new Scope(List.of(), List.of(), List.of(), null, scope.rows(), scope.nesting() - 1);
  }

  private static int room(Scope scope) {
    return Math.min(400, PAIRS / scope.rows());
  }
}
