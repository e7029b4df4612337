package dev.farjoin.exec;

import static java.util.Objects.requireNonNull;

import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rel.Filter;
import dev.farjoin.algebra.Rel.Scan;
import dev.farjoin.algebra.Rels;
import dev.farjoin.algebra.Type;
import dev.farjoin.plan.PlannedStep;
import dev.farjoin.plan.cost.Selection;
import dev.farjoin.plan.place.Capabilities;
import dev.farjoin.plan.step.Steps;
import dev.farjoin.site.Row;
import dev.farjoin.site.RowSource;
import java.util.List;
import java.util.OptionalLong;

/** Catches estimates that are far out, before much traffic has been spent on them. */
final class SizeChecks {
  private static final double FAR = 4;

  /** Sizes this small lead to the same plans, whatever their ratio. */
  private static final double NEGLIGIBLE_ROWS = 50;

  /** A shipment shorter than this costs less than asking whether it is needed. */
  private static final int WORTH_CHECKING_CHARACTERS = 32_000;

  private final Planning planning;
  private final Reader reader;

  SizeChecks(Planning planning, Reader reader) {
    this.planning = planning;
    this.reader = reader;
  }

  static boolean isFar(double estimate, double rows) {
    double ratio = (rows + NEGLIGIBLE_ROWS) / (estimate + NEGLIGIBLE_ROWS);
    return ratio > FAR || ratio < 1 / FAR;
  }

  /** Whether a running step has already given too many rows to turn out far below its estimate. */
  static boolean isLargeEnough(PlannedStep step, long rowsSoFar) {
    return rowsSoFar > step.estimate().rows() / (2 * FAR);
  }

  /** Much is shipped to a table because it is believed large: makes sure that it is not tiny. */
  void beforeShipping(PlannedStep step, List<Assembler.Statement> statements) {
    if (!planning.isAdaptive()
        || !step.mirrors().isEmpty()
        || statements.stream().mapToLong(statement -> statement.sql().length()).sum()
            < WORTH_CHECKING_CHARACTERS) {
      return;
    }
    for (Selection selection : Selection.within(step.step().input(), step.dialect())) {
      Scan scan = selection.scan();
      // A site stops at the limit, so this reads at most a small part of a table that is as
      // believed.
      long enough = (long) Math.min(planning.believedRows(selection) / 20, step.bytesSent() / 8);
      Rel some = Rels.limit(selection.rel(), enough);
      if (enough > NEGLIGIBLE_ROWS && !scan.table().view() && planning.doubts(scan.source())) {
        OptionalLong rows = count(step, some);
        if (rows.isPresent() && rows.getAsLong() < enough) {
          planning.correct(selection, (double) rows.getAsLong());
          throw new Surprise(
              step.site(),
              Surprise.Remedy.NONE,
              name(scan) + " has only " + rows.getAsLong() + " rows to join");
        }
      }
    }
  }

  void afterFetching(PlannedStep step, long rows) {
    if (step.site().isLocal() || !planning.isAdaptive() || !step.sources().isEmpty()) {
      return;
    }
    Rel statement = step.step().input();
    if (step.rowLimit() > 0 && rows > step.rowLimit()) {
      for (Selection selection : Selection.within(statement, step.dialect())) {
        count(step, selection.rel()).ifPresent(all -> planning.correct(selection, (double) all));
      }
      throw new Surprise(
          step.site(),
          Surprise.Remedy.NO_ROW_LIMITS,
          "%s was stopped after %d rows, where %.0f were expected"
              .formatted(step.name(), rows, step.estimate().rows()));
    }
    if (isFar(step.estimate().rows(), (double) rows) && Steps.pipedScan(statement).isPresent()) {
      Selection selection = Selection.within(statement, step.dialect()).get(0);
      if (Rels.find(statement, Filter.class).stream().mapToInt(f -> f.conditions().size()).sum()
          == selection.conditions().size()) {
        planning.correct(selection, (double) rows);
      }
    }
  }

  private OptionalLong count(PlannedStep step, Rel rows) {
    Rel query = Rels.count(rows);
    if (Capabilities.objection(query, step.dialect()).isPresent()) {
      return OptionalLong.empty();
    }
    reader.connect(step.site(), step.connections(), false);
    RowSource source =
        reader.open(
            step.asProbe(),
            new Assembler.Statement(step.site(), query, step.dialect().select(query)),
            1);
    return OptionalLong.of(
        (Long) requireNonNull(Row.readAll(source, List.of(Type.BIGINT)).get(0)[0]));
  }

  private static String name(Scan scan) {
    return scan.table().name() + "@" + scan.table().site();
  }
}
