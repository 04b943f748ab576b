package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** What Kafka asks of a client metrics subscription (KIP-714). */
final class ClientMetricsRules {
  private static final Set<String> SELECTORS =
      Set.of(
          "client_instance_id",
          "client_id",
          "client_software_name",
          "client_software_version",
          "client_source_address",
          "client_source_port");

  private ClientMetricsRules() {}

  static void check(Map<String, String> own) {
    for (String name : own.keySet()) {
      if (Catalog.clientMetrics().find(name) == null) {
        throw new Refusal(
            ErrorCode.INVALID_REQUEST, "Unknown client metrics configuration: " + name);
      }
    }
    own.forEach((name, value) -> ConfigValues.check(Catalog.clientMetrics().get(name), value));
    Settings subscription =
        name ->
            own.containsKey(name)
                ? own.get(name)
                : Catalog.clientMetrics().get(name).defaultValue();
    int interval = subscription.getInt("interval.ms");
    if (interval < 100 || interval > 3_600_000) {
      throw new Refusal(
          ErrorCode.INVALID_REQUEST,
          "Invalid value "
              + interval
              + " for interval.ms, interval must be between 100 and 3600000 (1 hour)");
    }
    for (String match : subscription.getList("match")) {
      if (!isMatch(match)) {
        throw ConfigValues.invalid("Illegal client matching pattern: " + match);
      }
    }
  }

  private static boolean isMatch(String match) {
    String[] sides = match.split("=", 0);
    if (sides.length != 2 || !SELECTORS.contains(sides[0].trim())) {
      return false;
    }
    try {
      Pattern.compile(sides[1].trim());
      return true;
    } catch (PatternSyntaxException e) {
      return false;
    }
  }
}
