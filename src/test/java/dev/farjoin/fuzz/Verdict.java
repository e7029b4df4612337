package dev.farjoin.fuzz;

import dev.farjoin.error.Failure;
import dev.farjoin.fuzz.Federation.Mode;
import dev.farjoin.fuzz.Trial.Shape;
import java.util.EnumMap;
import java.util.Map;

/**
 * What each mode made of a trial.
 *
 * @param fault null where all is well
 */
record Verdict(Map<Mode, Outcome> outcomes, Fault fault) {
  /** How a mode departs from the run with all tables local; equal for finds that are alike. */
  record Fault(Mode mode, String symptom) {
    static final String OTHER_ROWS = "other rows than with all tables local";

    /** Runs only the two modes concerned. */
    boolean shows(Trial trial, Federation federation) {
      Outcome local = federation.run(trial.query(), Mode.ALL_LOCAL);
      Fault found = faultIn(trial, Mode.ALL_LOCAL, local, local);
      if (found == null && mode != Mode.ALL_LOCAL) {
        found = faultIn(trial, mode, federation.run(trial.query(), mode), local);
      }
      return equals(found);
    }

    @Override
    public String toString() {
      return mode + ": " + symptom;
    }
  }

  static Verdict of(Trial trial, Federation federation) {
    Map<Mode, Outcome> outcomes = new EnumMap<>(Mode.class);
    Fault fault = null;
    for (Mode mode : Mode.values()) {
      Outcome outcome = federation.run(trial.query(), mode);
      if (outcome != null) {
        outcomes.put(mode, outcome);
        fault = fault != null ? fault : faultIn(trial, mode, outcome, outcomes.get(Mode.ALL_LOCAL));
      }
    }
    return new Verdict(outcomes, fault);
  }

  private static Fault faultIn(Trial trial, Mode mode, Outcome outcome, Outcome local) {
    if (outcome == null) {
      return null;
    } else if (outcome.failure() != null) {
      // Which of several errors is raised is undefined, so any error about the data will do.
      boolean due =
          trial.shape() == Shape.UNGUARDED
              && local.failure() != null
              && outcome.failure().state().startsWith("22");
      return due ? null : new Fault(mode, gist(outcome.failure()));
    } else if (local.failure() != null) {
      return new Fault(mode, "no error, but with all tables local " + gist(local.failure()));
    }
    boolean same =
        mode == Mode.ALL_LOCAL
            || (trial.shape() == Shape.INEXACT
                ? outcome.hasNearRows(local)
                : outcome.hasSameRows(local, trial.isOrdered()));
    return same ? null : new Fault(mode, Fault.OTHER_ROWS);
  }

  /** The message's first words, without the names and numbers that vary. */
  private static String gist(Failure failure) {
    String words =
        failure
            .getMessage()
            .lines()
            .findFirst()
            .orElse("")
            .replaceAll("\"(\\w+)_(fast|thin|far)\"", "$1")
            .replaceAll("[\"'`].*", "")
            .replaceAll("\\b(?!h2)\\w*\\d[\\w.]*", "N");
    return failure.state() + " " + words.substring(0, Math.min(words.length(), 90));
  }
}
