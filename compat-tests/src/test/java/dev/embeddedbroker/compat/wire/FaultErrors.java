package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Checks that a fault can be made of each error that Kafka has given for an API. */
final class FaultErrors {
  private static final Set<Given> ACCEPTED = ConcurrentHashMap.newKeySet();

  private FaultErrors() {}

  /** A line for each error in Kafka's transcript that the broker refuses as a fault. */
  static String refusedBy(Broker broker, Transcript kafka) {
    StringBuilder refused = new StringBuilder();
    for (Given given : kafka.errors()) {
      try {
        if (!ACCEPTED.contains(given) && !given.isOfTheLogin()) {
          broker.faults().on(given.api).failWith(given.error).optional().remove();
          ACCEPTED.add(given);
        }
      } catch (IllegalArgumentException e) {
        refused.append(
            "  Kafka answered %s with %s, which a fault cannot.\n"
                .formatted(given.api, given.error));
      }
    }
    return refused.toString();
  }

  /** The errors at any depth of an answer's tree. */
  static void collect(Api api, Object tree, Set<Given> found) {
    if (tree instanceof List<?> items) {
      items.forEach(item -> collect(api, item, found));
    } else if (tree instanceof Map<?, ?> fields) {
      fields.forEach(
          (name, value) -> {
            if (name.toString().matches("errorCode|.*ErrorCode")
                && value instanceof Short code
                && code != 0) {
              found.add(new Given(api, ErrorCode.of(code)));
            } else {
              collect(api, value, found);
            }
          });
    }
  }

  /** One error that was given for one API. */
  record Given(Api api, ErrorCode error) {
    // Any request gets this in the middle of a login, and no client sends one there.
    boolean isOfTheLogin() {
      return error == ErrorCode.ILLEGAL_SASL_STATE && !api.name().startsWith("SASL");
    }
  }
}
