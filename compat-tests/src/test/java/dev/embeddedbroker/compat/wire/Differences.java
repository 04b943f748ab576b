package dev.embeddedbroker.compat.wire;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The fields in which two transcripts differ, but for the {@link AcceptedDifferences}. */
final class Differences {
  private static final int MOST_SHOWN = 12;
  private static final int LONGEST_VALUE = 600;
  private static final String ABSENT = "absent";

  /** Lists whose entries are matched by a field, so that an accepted difference can name one. */
  private static final Map<String, String> KEYS =
      Map.of("API_VERSIONS.apiKeys", "apiKey", "DESCRIBE_CONFIGS.results.configs", "name");

  private final List<Transcript.Step> real;
  private final List<Transcript.Step> embedded;
  private final List<String> lines = new ArrayList<>();
  private final Set<AcceptedDifferences.Row> accepted = new HashSet<>();
  private int first = -1;

  Differences(Transcript realSide, Transcript embeddedSide) {
    real = realSide.steps();
    embedded = embeddedSide.steps();
    for (int index = 0; index < Math.min(real.size(), embedded.size()); index++) {
      Transcript.Step step = real.get(index);
      String where = "  step " + (index + 1) + " (" + step.line() + ") ";
      if (step.label().equals(embedded.get(index).label())) {
        compare(where, step.label(), step.answer(), embedded.get(index).answer());
      } else {
        lines.add(where + "is " + step.label() + " on Kafka, but " + embedded.get(index).label());
      }
      if (first < 0 && !lines.isEmpty()) {
        first = index;
      }
    }
  }

  /** Empty if the sides agree. Lengths count only if both scripts ran to their end. */
  String summary(boolean complete) {
    StringBuilder text = new StringBuilder();
    lines.stream().limit(MOST_SHOWN).forEach(line -> text.append(line).append('\n'));
    if (lines.size() > MOST_SHOWN) {
      text.append("  and ").append(lines.size() - MOST_SHOWN).append(" more\n");
    }
    if (complete && real.size() != embedded.size()) {
      text.append("  Kafka has ")
          .append(real.size())
          .append(" steps, embedded ")
          .append(embedded.size())
          .append('\n');
    }
    return text.toString();
  }

  /** The accepted differences that occurred. */
  Set<AcceptedDifferences.Row> accepted() {
    return accepted;
  }

  String firstInFull() {
    return first < 0
        ? ""
        : "Step %d sent %s\n  Kafka:    %s\n  embedded: %s"
            .formatted(
                first + 1,
                cut(real.get(first).request()),
                cut(real.get(first).answer()),
                cut(embedded.get(first).answer()));
  }

  private void compare(String where, String path, Object kafka, Object ours) {
    if (Objects.equals(kafka, ours)) {
      return;
    }
    var row = AcceptedDifferences.find(path, String.valueOf(kafka), String.valueOf(ours));
    if (row.isPresent()) {
      accepted.add(row.get());
      return;
    }
    if (kafka instanceof Map<?, ?> left && ours instanceof Map<?, ?> right) {
      Set<Object> names = new LinkedHashSet<>(left.keySet());
      names.addAll(right.keySet());
      names.forEach(name -> compare(where, path + "." + name, left.get(name), right.get(name)));
    } else if (kafka instanceof List<?> left && ours instanceof List<?> right) {
      String key = KEYS.get(AcceptedDifferences.withoutIndexes(path));
      if (key != null) {
        compareByKey(where, path, key, left, right);
      } else if (left.size() == right.size()) {
        for (int index = 0; index < left.size(); index++) {
          compare(where, path + "[" + index + "]", left.get(index), right.get(index));
        }
      } else {
        lines.add(
            where
                + path
                + ": Kafka has "
                + left.size()
                + ", embedded "
                + right.size()
                + "; only Kafka "
                + cut(without(left, right))
                + ", only embedded "
                + cut(without(right, left)));
      }
    } else {
      lines.add(where + path + ": Kafka " + cut(kafka) + ", embedded " + cut(ours));
    }
  }

  private void compareByKey(String where, String path, String key, List<?> kafka, List<?> ours) {
    List<String> left = keys(kafka, key);
    List<String> right = keys(ours, key);
    // The entries that both have must come in one order, and as often.
    compare(
        where,
        path + "." + key,
        left.stream().filter(right::contains).toList(),
        right.stream().filter(left::contains).toList());
    Stream.concat(left.stream(), right.stream())
        .distinct()
        .forEach(
            name ->
                compare(
                    where,
                    path + "[" + key + "=" + name + "]",
                    left.contains(name) ? kafka.get(left.indexOf(name)) : ABSENT,
                    right.contains(name) ? ours.get(right.indexOf(name)) : ABSENT));
  }

  private static List<String> keys(List<?> items, String key) {
    return items.stream()
        .map(item -> ((Map<?, ?>) item).get(key).toString().replace("\"", ""))
        .toList();
  }

  private static List<?> without(List<?> items, List<?> others) {
    List<?> rest = new ArrayList<>(items);
    others.forEach(rest::remove);
    return rest;
  }

  private static String cut(Object value) {
    String text = String.valueOf(value);
    return text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "..." : text;
  }
}
