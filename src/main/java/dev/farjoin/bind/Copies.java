package dev.farjoin.bind;

import dev.farjoin.algebra.AggregateCall;
import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Exprs;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rels;
import dev.farjoin.algebra.WindowCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies a query, so that each copy defines columns of its own. */
final class Copies {
  private final Map<Expr, Column> renamed = new HashMap<>();

  private Copies() {}

  static Rel fresh(Rel query) {
    Copies copies = new Copies();
    // Columns from outside, and those of shared definitions, are not met here, and so stay.
    Rels.rewrite(
        query,
        rel -> {
          rel.columns()
              .forEach(column -> copies.renamed.computeIfAbsent(column, old -> column.copy()));
          return rel;
        });
    return Rels.rewrite(query, copies::copy);
  }

  private Rel copy(Rel original) {
    Rel rel =
        original.mapExpressions(
            expr -> Exprs.rewrite(expr, part -> part instanceof Column column ? of(column) : part));
    if (rel instanceof Rel.Scan scan) {
      return new Rel.Scan(
          scan.table(), scan.source(), of(scan.columns()), scan.fields(), scan.slice());
    } else if (rel instanceof Rel.Values values) {
      return new Rel.Values(of(values.columns()), values.rows());
    } else if (rel instanceof Rel.Project project) {
      return new Rel.Project(project.input(), of(project.columns()), project.values());
    } else if (rel instanceof Rel.Aggregate aggregate) {
      return new Rel.Aggregate(
          aggregate.input(),
          of(aggregate.keys()),
          aggregate.groupingSets().stream().map(this::of).toList(),
          aggregate.calls().stream().map(this::of).toList());
    } else if (rel instanceof Rel.Window window) {
      return new Rel.Window(
          window.input(),
          window.calls().stream()
              .map(
                  over ->
                      new WindowCall(of(over.call()), over.partition(), over.order(), over.frame()))
              .toList());
    } else if (rel instanceof Rel.SetOp set) {
      return new Rel.SetOp(set.kind(), set.all(), set.inputs(), of(set.columns()));
    } else if (rel instanceof Rel.Shared shared) {
      return new Rel.Shared(shared.definition(), of(shared.columns()));
    } else if (rel instanceof Rel.Recursive loop) {
      return new Rel.Recursive(
          loop.name(), loop.seed(), loop.step(), loop.all(), of(loop.columns()));
    } else if (rel instanceof Rel.LastRound round) {
      return new Rel.LastRound(round.name(), of(round.columns()));
    } else if (rel instanceof Rel.TableCall call) {
      return new Rel.TableCall(call.function(), call.args(), call.inputs(), of(call.columns()));
    }
    return rel;
  }

  private Column of(Column column) {
    return renamed.getOrDefault(column, column);
  }

  private List<Column> of(List<Column> columns) {
    return columns.stream().map(this::of).toList();
  }

  private AggregateCall of(AggregateCall call) {
    return call.withColumn(of(call.column()));
  }
}
