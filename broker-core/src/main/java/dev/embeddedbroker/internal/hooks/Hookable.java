package dev.embeddedbroker.internal.hooks;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** What only the embedded broker can give: above all, a fault search. */
public interface Hookable {
  static Hookable of(Broker broker) {
    return (Hookable) broker;
  }

  /** Where the first node listens, which may not be where it tells clients to go. */
  String boundAddress();

  /** Nothing is observed until {@link Hooks#attach}. */
  Hooks hooks();

  /** The ids of the test's own clients, which no fault of a search strikes. The kit fills it. */
  Set<String> testClientIds();

  /**
   * As {@link Broker#application}, for instances that are processes. Closing one must kill it,
   * since that is how it crashes.
   */
  Application processes(Function<Map<String, Object>, ? extends AutoCloseable> start);
}
