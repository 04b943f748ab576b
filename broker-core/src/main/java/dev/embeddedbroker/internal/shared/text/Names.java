package dev.embeddedbroker.internal.shared.text;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
public final class Names {
  private static final int MOST_LISTED = 10;

  private Names() {}

  /** Lists the names that are most like a missing one: a shared cluster may have thousands. */
  public static String mostLike(String missing, Collection<String> known) {
    List<String> listed =
        known.stream()
            .map(name -> Map.entry(editDistance(Words.plain(missing), Words.plain(name)), name))
            .sorted(Map.Entry.<Integer, String>comparingByKey().thenComparing(Map.Entry::getValue))
            .limit(MOST_LISTED)
            .map(entry -> Words.plain(entry.getValue()))
            .toList();
    int others = known.size() - listed.size();
    return others == 0 ? listed.toString() : listed + " and " + others + " more";
  }

  /** Reads a name in the style of a container's environment, as KAFKA_NUM_PARTITIONS. */
  public static String asTyped(String name) {
    return name.toLowerCase(Locale.ROOT).replaceFirst("^kafka_(cfg_)?", "").replace('_', '.');
  }

  public static String nearest(String name, Collection<String> known) {
    String typed = asTyped(name);
    return Collections.min(
        known, Comparator.comparingInt(candidate -> editDistance(typed, candidate)));
  }

  /** How many characters must be added, dropped or replaced. */
  public static int editDistance(String from, String to) {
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
