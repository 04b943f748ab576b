package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The Kafka release whose APIs and features the broker advertises.
 *
 * @param highestVersions by API key; empty for the current release, which has all that is served
 */
public record Release(String name, Map<Short, Integer> highestVersions) {
  public static final Release CURRENT = new Release("4.4", Map.of());

  // For each feature, the releases from which a new cluster has each level.
  private static final String FEATURES =
      """
      metadata.version 3.3:7 3.4:8 3.5:11 3.6:14 3.7:19 3.8:20 3.9:21 4.0:25 4.1:27 4.2:29 4.3:30
      kraft.version 3.9:0
      group.version 4.0:1
      transaction.version 4.0:2
      eligible.leader.replicas.version 4.0:0 4.1:1
      share.version 4.1:0 4.2:1
      streams.version 4.2:1
      """;

  /** Takes a release such as 3.6, or 3.6.2, since a patch changes no API. */
  public static Release named(String version) {
    String wanted = version.strip().replaceFirst("^(\\d+\\.\\d+)\\.\\d+$", "$1");
    List<String> known = new ArrayList<>();
    for (String[] row : Catalog.rows("releases.tsv")) {
      known.add(row[0]);
      if (row[0].equals(wanted)) {
        Map<Short, Integer> highest = new HashMap<>();
        for (String pair : row[1].split(" ")) {
          String[] parts = pair.split(":", 2);
          highest.put(Short.valueOf(parts[0]), Integer.valueOf(parts[1]));
        }
        return new Release(wanted, highest);
      }
    }
    known.add(CURRENT.name);
    if (!wanted.equals(CURRENT.name)) {
      throw new IllegalArgumentException(
          "There is no Kafka version "
              + Words.quoted(version)
              + " to advertise. The versions are "
              + known);
    }
    return CURRENT;
  }

  public boolean isCurrent() {
    return highestVersions.isEmpty();
  }

  /**
   * For an earlier release: the level of a feature in a new cluster, or nothing if it has no such
   * feature.
   */
  public OptionalInt levelOf(String feature) {
    return FEATURES
        .lines()
        .filter(line -> line.startsWith(feature + " "))
        .flatMap(line -> Stream.of(line.split(" ")).skip(1))
        .map(step -> step.split(":", 2))
        .filter(step -> step[0].compareTo(name) <= 0)
        .mapToInt(step -> Integer.parseInt(step[1]))
        .max();
  }
}
