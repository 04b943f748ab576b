package dev.embeddedbroker.kit.internal.search;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** What an application wrote in one run, to be held against what it wrote with no fault. */
record Outputs(Map<String, List<StoredRecord>> byTopic) {
  private static final int SHOWN = 5;
  private static final int LONGEST = 60;

  static Outputs of(Broker broker, Set<String> topics) {
    Map<String, List<StoredRecord>> found = new TreeMap<>();
    for (String topic : topics) {
      if (!topic.endsWith("-changelog") && !topic.endsWith("-repartition")) {
        found.put(topic, broker.topic(topic).records());
      }
    }
    return new Outputs(found);
  }

  /** A line for each topic that differs. */
  List<String> differencesFrom(Outputs clean) {
    Set<String> topics = new TreeSet<>(clean.byTopic.keySet());
    topics.addAll(byTopic.keySet());
    return topics.stream()
        .flatMap(
            topic ->
                compare(
                    clean.byTopic.getOrDefault(topic, List.of()),
                    byTopic.getOrDefault(topic, List.of()))
                    .map(difference -> "In " + Words.quoted(topic) + ", " + difference + ".")
                    .stream())
        .toList();
  }

  // Values may hold times or random ids, and so may keys, which leaves the count.
  private static Optional<String> compare(List<StoredRecord> clean, List<StoredRecord> now) {
    List<Function<StoredRecord, String>> names =
        List.of(
            record -> record.keyAsString() + "=" + record.valueAsString(),
            record -> "key " + record.keyAsString());
    for (Function<StoredRecord, String> name : names) {
      List<String> expected = clean.stream().map(name).toList();
      List<String> got = now.stream().map(name).toList();
      if (new HashSet<>(expected).containsAll(got)
          && (name == names.get(0) || !expected.contains("key null"))) {
        return byName(expected, got);
      }
    }
    return clean.size() == now.size()
        ? Optional.empty()
        : Optional.of(
            "there are " + now.size() + " records where the clean run had " + clean.size());
  }

  private static Optional<String> byName(List<String> expected, List<String> got) {
    Map<String, Integer> surplus = new LinkedHashMap<>();
    expected.forEach(name -> surplus.merge(name, -1, Integer::sum));
    got.forEach(name -> surplus.merge(name, 1, Integer::sum));
    List<String> parts = new ArrayList<>();
    for (int sign : new int[] {-1, 1}) {
      List<String> names =
          surplus.entrySet().stream()
              .filter(entry -> entry.getValue() * sign > 0)
              .map(entry -> brief(entry.getKey()))
              .toList();
      if (!names.isEmpty()) {
        parts.add((sign < 0 ? "lost: " : "repeated: ") + Words.some(names, SHOWN));
      }
    }
    if (parts.isEmpty() && !expected.equals(got)) {
      parts.add(
          "the order differs: " + Words.some(got.stream().map(Outputs::brief).toList(), 2 * SHOWN));
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", parts));
  }

  private static String brief(String text) {
    return Words.plain(text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text);
  }
}
