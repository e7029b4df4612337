package dev.farjoin.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Seeded choices. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    // Random's first draws are alike for neighbouring seeds.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  /** Both ends included. */
  int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  <T> T pick(List<? extends T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String word(String... choices) {
    return pick(List.of(choices));
  }

  /** An index, as likely as its weight. */
  int weighted(int... weights) {
    int sum = 0;
    int chosen = 0;
    for (int i = 0; i < weights.length; i++) {
      sum += weights[i];
      if (weights[i] > 0 && random.nextInt(sum) < weights[i]) {
        chosen = i;
      }
    }
    return chosen;
  }

  <T> List<T> shuffled(List<? extends T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  <T> List<T> some(int count, List<? extends T> items) {
    return this.<T>shuffled(items).subList(0, Math.min(count, items.size()));
  }
}
