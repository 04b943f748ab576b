package dev.embeddedbroker.internal.config;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of each of Kafka's broker configs: it is applied, or has no effect that a client
 * could see, or is refused at the start. The table {@code support.tsv} lists those that are not
 * applied.
 */
public final class Support {
  private static final List<Row> ROWS = Catalog.rows("support.tsv").stream().map(Row::new).toList();

  private Support() {}

  /** What becomes of a config. */
  public enum Kind {
    APPLIED,
    NO_EFFECT,
    REFUSED
  }

  private record Row(Pattern names, Kind kind, String reason, List<String> allowedClasses) {
    Row(String[] cells) {
      this(
          Pattern.compile(cells[0].replace(".", "\\.").replace("*", ".*").replace(' ', '|')),
          Kind.valueOf(cells[1]),
          cells[2],
          cells.length > 3 ? List.of(cells[3].split(" ")) : List.of());
    }
  }

  /** A listener's prefix counts only where Kafka reads it. */
  public static Kind of(String name) {
    String base = BrokerNames.base(name);
    if (!base.equals(name)
        && !base.matches(
            "(ssl|sasl)\\..*|connections\\.max\\.reauth\\.ms|max\\.connections|max\\.connection\\.creation\\.rate|principal\\.builder\\.class")) {
      return Kind.NO_EFFECT;
    }
    return rowOf(base).map(Row::kind).orElse(Kind.APPLIED);
  }

  /** A refused config may still have Kafka's default, or name a class whose work is done here. */
  static void require(String name, String value) {
    if (value.matches("(?s).*\\$\\{[^}]*:[^}]*}.*") && of(name) != Kind.NO_EFFECT) {
      throw refusal(name, "its value refers to a config provider, and none is run");
    }
    if (name.equals("metric.reporters")) {
      for (String reporter : value.split(",", -1)) {
        if (receivesTelemetry(reporter.strip())) {
          throw refusal(
              name,
              reporter.strip() + " receives client telemetry (KIP-714), which is not served here");
        }
      }
    }
    if (of(name) == Kind.REFUSED && !value.isBlank()) {
      String base = BrokerNames.base(name);
      Row row = rowOf(base).orElseThrow();
      String given = value.strip();
      if (!given.equalsIgnoreCase(Catalog.broker().get(base).defaultValue())
          && !row.allowedClasses.contains(given.substring(given.lastIndexOf('.') + 1))) {
        throw refusal(name, row.reason);
      }
    }
  }

  /**
   * Only such a reporter makes Kafka offer clients more APIs. One that is absent cannot be told.
   */
  private static boolean receivesTelemetry(String className) {
    try {
      return receivesTelemetry(
          Class.forName(className, false, Thread.currentThread().getContextClassLoader()));
    } catch (ClassNotFoundException | LinkageError absent) {
      return false;
    }
  }

  private static boolean receivesTelemetry(@Nullable Class<?> type) {
    return type != null
        && (type.getName().matches(".*\\.server\\.telemetry\\.ClientTelemetry(ExporterProvider)?")
            || receivesTelemetry(type.getSuperclass())
            || Arrays.stream(type.getInterfaces()).anyMatch(Support::receivesTelemetry));
  }

  private static Optional<Row> rowOf(String name) {
    return ROWS.stream().filter(row -> row.names.matcher(name).matches()).findFirst();
  }

  private static IllegalArgumentException refusal(String name, String reason) {
    return new IllegalArgumentException(
        "Config "
            + name
            + " cannot be honoured: "
            + reason
            + ". Remove it, or run the test on real Kafka.");
  }
}
