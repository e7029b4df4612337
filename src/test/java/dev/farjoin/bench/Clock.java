package dev.farjoin.bench;

/** Wall-clock seconds. */
final class Clock {
  interface Work {
    void run() throws Exception;
  }

  private Clock() {}

  static double since(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  static double seconds(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return since(start);
  }

  /** The best of several runs; what comes after each, to check it and undo it, is not timed. */
  static double best(int runs, Work work, Work after) throws Exception {
    double best = Double.POSITIVE_INFINITY;
    for (int run = 0; run < runs; run++) {
      best = Math.min(best, seconds(work));
      after.run();
    }
    return best;
  }
}
