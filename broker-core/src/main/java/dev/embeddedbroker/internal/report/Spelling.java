package dev.embeddedbroker.internal.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Tells a slip of the hand from names that are alike on purpose. */
public final class Spelling {
  private static final int SHORTEST = 5;

  private Spelling() {}

  /** Whether two names differ only in case and separators, or else in one letter or one swap. */
  public static boolean isSlip(String one, String other) {
    String a = letters(one);
    String b = letters(other);
    if (one.equals(other) || !serial(one).equals(serial(other))) {
      return false;
    }
    if (a.equals(b)) {
      return true;
    }
    if (Math.max(a.length(), b.length()) < SHORTEST) {
      return false;
    }
    int start = 0;
    int endA = a.length();
    int endB = b.length();
    while (start < endA && start < endB && a.charAt(start) == b.charAt(start)) {
      start++;
    }
    while (start < endA && start < endB && a.charAt(endA - 1) == b.charAt(endB - 1)) {
      endA--;
      endB--;
    }
    boolean swap =
        endA - start == 2
            && endB - start == 2
            && a.charAt(start) == b.charAt(start + 1)
            && a.charAt(start + 1) == b.charAt(start);
    return swap || (endA - start <= 1 && endB - start <= 1);
  }

  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[._-]", "");
  }

  /** The short words and numbers that tell siblings apart: orders-v2, topicA, sales-eu. */
  private static List<String> serial(String name) {
    return Stream.of(name.split("[._-]|(?<=[a-z])(?=[A-Z])|(?<=\\d)(?=\\D)|(?<=\\D)(?=\\d)"))
        .filter(
            word -> !word.isEmpty() && (word.length() <= 2 || Character.isDigit(word.charAt(0))))
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }
}
