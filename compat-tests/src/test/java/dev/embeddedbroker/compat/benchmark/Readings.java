package dev.embeddedbroker.compat.benchmark;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/** The named numbers of one measurement, as a child JVM hands them to its parent. */
final class Readings {
  private final Map<String, List<Double>> values = new LinkedHashMap<>();
  private final long created = System.nanoTime();
  private long lapStart = created;

  Readings add(String name, double value) {
    if (!values.containsKey(name)) {
      values.put(name, new ArrayList<>());
    }
    values.get(name).add(value);
    return this;
  }

  void addAll(Readings other) {
    other.values.forEach((name, numbers) -> numbers.forEach(number -> add(name, number)));
  }

  /** Notes the milliseconds since the last lap. */
  Readings lap(String name) {
    long now = System.nanoTime();
    add(name, (now - lapStart) / 1e6);
    lapStart = now;
    return this;
  }

  /** Notes the sum of all laps. */
  Readings total() {
    return add("total", (lapStart - created) / 1e6);
  }

  Set<String> names() {
    return values.keySet();
  }

  Series of(String name) {
    return new Series(Objects.requireNonNull(values.get(name), name));
  }

  String encode() {
    StringJoiner text = new StringJoiner(";");
    values.forEach((name, numbers) -> numbers.forEach(number -> text.add(name + "=" + number)));
    return text.toString();
  }

  static Readings decode(String text) {
    Readings readings = new Readings();
    for (String pair : text.split(";")) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        readings.add(pair.substring(0, equals), Double.parseDouble(pair.substring(equals + 1)));
      }
    }
    return readings;
  }
}
