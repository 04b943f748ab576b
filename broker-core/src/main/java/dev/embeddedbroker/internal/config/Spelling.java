package dev.embeddedbroker.internal.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
final class Spelling {
  private Spelling() {}

  /** Also reads names in the style of a container's environment, as KAFKA_NUM_PARTITIONS. */
  static String nearest(String name, List<String> known) {
    String typed =
        name.toLowerCase(Locale.ROOT).replaceFirst("^kafka_(cfg_)?", "").replace('_', '.');
    return Collections.min(
        known, Comparator.comparingInt(candidate -> editDistance(typed, candidate)));
  }

  private static int editDistance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
