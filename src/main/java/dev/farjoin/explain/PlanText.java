package dev.farjoin.explain;

import dev.farjoin.plan.Plan;
import dev.farjoin.plan.PlannedStep;
import dev.farjoin.plan.place.HintReport;
import dev.farjoin.plan.step.Reduction;
import dev.farjoin.plan.step.Step;
import dev.farjoin.plan.step.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Prints a plan in the layout of Oracle's DBMS_XPLAN. */
public final class PlanText {
  private PlanText() {}

  /** The verb is the statement's, such as SELECT or INSERT. */
  public static List<String> lines(Plan plan, String verb) {
    List<PlanRow> rows = PlanRows.of(plan, verb);
    TextTable table =
        new TextTable(
            List.of("Id", "Operation", "Name", "Rows", "Bytes", "Cost", "Inst"),
            Set.of("Operation", "Name", "Inst"));
    for (PlanRow row : rows) {
      table.add(
          List.of(
              id(row),
              " ".repeat(row.depth()) + row.operation(),
              row.name(),
              TextTable.brief(row.figures().rows()),
              TextTable.brief(row.figures().bytes()),
              TextTable.brief(Math.ceil(row.figures().seconds() * 1000)),
              row.site().name()));
    }
    List<String> lines = new ArrayList<>(table.lines());
    lines.addAll(sections(plan, rows));
    return lines;
  }

  /** The number, starred where the line has a predicate. */
  static String id(PlanRow row) {
    return "%s%3d".formatted(row.predicate().isEmpty() ? " " : "*", row.id());
  }

  /** All that follows the table. */
  static List<String> sections(Plan plan, List<PlanRow> rows) {
    List<String> predicates = new ArrayList<>();
    List<String> statements = new ArrayList<>();
    List<String> transfers = new ArrayList<>();
    for (PlanRow row : rows) {
      String id = "%4d - ".formatted(row.id());
      if (!row.predicate().isEmpty()) {
        predicates.add(id + row.predicate());
      }
      PlannedStep step = row.step();
      if (step != null && !step.site().isLocal()) {
        statements.add(id + plan.sql(step) + " (accessing '" + step.site() + "')");
        transfers.add(id + transfer(plan, step));
      }
    }
    List<String> lines = new ArrayList<>();
    section(lines, "Predicate Information (identified by operation id):", predicates);
    section(lines, "Remote SQL Information (identified by operation id):", statements);
    section(lines, "Estimated Traffic (identified by operation id):", transfers);
    section(lines, "Hint Report:", plan.hints().stream().map(PlanText::hint).toList());
    section(lines, "Note", notes(plan).stream().map(note -> "   - " + note).toList());
    return lines;
  }

  private static String transfer(Plan plan, PlannedStep step) {
    List<String> sent = new ArrayList<>();
    Steps.forEachWithin(
        step.step().input(),
        rel -> {
          if (rel instanceof Step source) {
            sent.add("rows of :" + plan.step(source.id()).name());
          }
          for (Reduction reduction : Steps.reductions(rel)) {
            sent.add(
                (reduction instanceof Reduction.ByKeys ? "keys" : "a bound")
                    + " of :"
                    + plan.step(reduction.source()).name());
          }
        });
    String out =
        sent.isEmpty()
            ? ""
            : "to %s, %s (%s bytes); "
                .formatted(
                    step.site(), String.join(" and ", sent), TextTable.brief(step.bytesSent()));
    return "%sfrom %s, %s (%s bytes); %s"
        .formatted(
            out,
            step.site(),
            counted(step.estimate().rows(), "row"),
            TextTable.brief(step.bytesReceived()),
            counted(step.roundTrips(), "round trip"));
  }

  private static String counted(double count, String noun) {
    return TextTable.brief(count) + " " + noun + (Math.round(count) == 1 ? "" : "s");
  }

  private static String hint(HintReport hint) {
    return "   - "
        + hint.text()
        + (hint.ignoredBecause() == null ? ": used" : ": not used, as " + hint.ignoredBecause());
  }

  private static List<String> notes(Plan plan) {
    List<String> notes = new ArrayList<>();
    if (plan.steps().size() == 1 && !plan.last().site().isLocal()) {
      notes.add("fully remote statement");
    }
    notes.addAll(plan.notes());
    for (PlannedStep step : plan.steps()) {
      if (step.rowLimit() > 0) {
        notes.add(
            "if :%s has over %d rows, it is stopped and the statement is planned again"
                .formatted(step.name(), step.rowLimit()));
      }
    }
    return notes;
  }

  static void section(List<String> lines, String title, List<String> body) {
    if (!body.isEmpty()) {
      lines.addAll(List.of("", title, "-".repeat(title.length())));
      lines.addAll(body);
    }
  }
}
