package dev.farjoin.exec;

/** Abandons a step that has done nothing lasting, so that the rest of the plan is made anew. */
final class Surprise extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What the next plan must do differently, besides using what has been observed. */
  enum Remedy {
    NONE,
    NO_ROW_LIMITS,
    NO_SHIPPING
  }

  private final Remedy remedy;

  Surprise(Remedy remedy, String reason) {
    super(reason, null, false, false);
    this.remedy = remedy;
  }

  Remedy remedy() {
    return remedy;
  }
}
