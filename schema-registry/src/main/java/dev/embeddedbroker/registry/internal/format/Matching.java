package dev.embeddedbroker.registry.internal.format;

import java.util.Arrays;
import java.util.BitSet;

/** Pairs each of some things with one of its own among others, by augmenting paths. */
final class Matching {
  interface Fit {
    boolean holds(int left, int right);
  }

  private final Fit fit;
  private final int[] partners;
  private final BitSet[] answers;

  private Matching(int lefts, int rights, Fit fit) {
    this.fit = fit;
    partners = new int[rights];
    Arrays.fill(partners, -1);
    answers = new BitSet[lefts];
    Arrays.setAll(answers, left -> new BitSet());
  }

  /** Asks about each pair at most once, and first about those at the same position. */
  static int largest(int lefts, int rights, Fit fit) {
    Matching matching = new Matching(lefts, rights, fit);
    int pairs = 0;
    for (int left = 0; left < lefts && pairs < rights; left++) {
      pairs += matching.place(left, new BitSet()) ? 1 : 0;
    }
    return pairs;
  }

  private boolean place(int left, BitSet tried) {
    for (int step = 0; step < partners.length; step++) {
      int right = (left + step) % partners.length;
      if (!tried.get(right) && fits(left, step, right)) {
        tried.set(right);
        if (partners[right] < 0 || place(partners[right], tried)) {
          partners[right] = left;
          return true;
        }
      }
    }
    return false;
  }

  // Two bits for each step: whether it was asked about, and the answer.
  private boolean fits(int left, int step, int right) {
    if (!answers[left].get(2 * step)) {
      answers[left].set(2 * step);
      answers[left].set(2 * step + 1, fit.holds(left, right));
    }
    return answers[left].get(2 * step + 1);
  }
}
