package dev.farjoin.exec;

import static java.util.Objects.requireNonNull;

import dev.farjoin.error.Failure;
import dev.farjoin.plan.Plan;
import dev.farjoin.plan.PlannedStep;
import dev.farjoin.plan.step.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a plan up to its last step: side by side where it can, planning again where it must. */
final class Scheduler {
  private static final int MOST_CHANGES = 8;
  private static final int MOST_RUNNING = 32;
  private static final long CANCEL_AGAIN_MILLIS = 200;

  private final Planning planning;
  private final Connections connections;
  private final Cancellation cancellation;
  private final RunReport report;
  private final Map<Step.Id, Stage> stages = new ConcurrentHashMap<>();
  private final Set<Step.Id> running = new HashSet<>();
  private final BlockingQueue<Outcome> outcomes = new LinkedBlockingQueue<>();
  private final StepRunner runner;
  private Plan plan;
  private @Nullable String reasonToPlanAgain;

  private record Outcome(PlannedStep step, CompletableFuture<Stage> stage) {}

  Scheduler(
      Plan plan,
      Planning planning,
      Connections connections,
      Cancellation cancellation,
      Reader reader,
      RunReport report) {
    this.plan = plan;
    this.planning = planning;
    this.connections = connections;
    this.cancellation = cancellation;
    this.report = report;
    this.runner =
        new StepRunner(
            connections,
            cancellation,
            reader,
            report,
            new SizeChecks(planning, reader),
            id -> requireNonNull(stages.get(id)));
  }

  Plan plan() {
    return plan;
  }

  StepRunner runner() {
    return runner;
  }

  /**
   * Runs every step but the last, and gives the last one's statements.
   *
   * @param readOnly false where the caller has more to send to the last step's site
   */
  List<Assembler.Statement> runToLast(boolean readOnly) {
    while (true) {
      runSources();
      if (reasonToPlanAgain == null) {
        try {
          return runner.prepare(plan, plan.last(), readOnly);
        } catch (Surprise surprise) {
          note(plan.last(), surprise);
        }
      }
      report.changed(requireNonNull(reasonToPlanAgain));
      reasonToPlanAgain = null;
      plan =
          planning.planAgain(
              plan,
              step ->
                  Optional.ofNullable(stages.get(step.id()))
                      .map(stage -> stage.read(step.columns())));
      report.planned(plan);
    }
  }

  private void runSources() {
    try {
      while (true) {
        List<PlannedStep> ready = reasonToPlanAgain == null ? ready() : List.of();
        if (ready.isEmpty() && running.isEmpty()) {
          return;
        }
        if (ready.size() == 1 && running.isEmpty()) {
          finish(ready.get(0), task(ready.get(0)));
          continue;
        }
        for (PlannedStep step : ready) {
          CompletableFuture<Stage> stage = Workers.start(task(step));
          running.add(step.id());
          CompletableFuture<?> unused =
              stage.whenComplete((result, failure) -> outcomes.add(new Outcome(step, stage)));
        }
        Outcome outcome = await();
        finish(outcome.step, () -> Workers.result(outcome.stage));
      }
    } catch (RuntimeException | Error failure) {
      // Cancelling a statement would spoil the transaction that it is part of.
      if (!running.isEmpty() && !connections.inTransaction()) {
        cancellation.cancel(new Failure("57014", "another step of the statement failed"));
      }
      while (!running.isEmpty()) {
        await();
      }
      throw failure;
    }
  }

  private List<PlannedStep> ready() {
    return waiting().stream()
        .filter(step -> step != plan.last() && stages.keySet().containsAll(step.sources()))
        .limit(MOST_RUNNING - running.size())
        .toList();
  }

  private List<PlannedStep> waiting() {
    return plan.steps().stream()
        .filter(step -> !stages.containsKey(step.id()) && !running.contains(step.id()))
        .toList();
  }

  private Supplier<Stage> task(PlannedStep step) {
    Plan current = plan;
    boolean lastUse =
        current.steps().stream()
            .noneMatch(other -> other != step && other.site().equals(step.site()));
    return () -> runner.stage(step, runner.prepare(current, step, lastUse));
  }

  private Outcome await() {
    while (true) {
      Outcome outcome = poll();
      if (outcome != null) {
        running.remove(outcome.step.id());
        return outcome;
      }
      cancellation.repeat();
    }
  }

  private @Nullable Outcome poll() {
    try {
      return outcomes.poll(CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException interrupted) {
      cancellation.cancel(new Failure("57014", "the statement's thread was interrupted"));
      return null;
    }
  }

  private void finish(PlannedStep step, Supplier<Stage> result) {
    try {
      Stage stage = result.get();
      stages.put(step.id(), stage);
      planning.staged(stage, step);
      if (reasonToPlanAgain == null && isWorthPlanningAgain(step, stage.rows())) {
        reasonToPlanAgain =
            "%s has %d rows, where %.0f were expected"
                .formatted(step.name(), stage.rows(), step.estimate().rows());
      }
    } catch (Surprise surprise) {
      note(step, surprise);
    }
  }

  private boolean isWorthPlanningAgain(PlannedStep step, long rows) {
    return planning.isAdaptive()
        && !plan.fixed()
        && report.changes().size() < MOST_CHANGES
        && (rows == 0 || SizeChecks.isFar(step.estimate().rows(), (double) rows))
        && waiting().stream().anyMatch(later -> !later.site().isLocal());
  }

  private void note(PlannedStep step, Surprise surprise) {
    switch (surprise.remedy()) {
      case NO_ROW_LIMITS -> planning.stopLimiting();
      case NO_SHIPPING -> planning.stopShippingTo(step.site());
      case NONE -> {}
    }
    reasonToPlanAgain = surprise.getMessage();
  }
}
