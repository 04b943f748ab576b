package dev.embeddedbroker.internal.hooks;

import dev.embeddedbroker.Application;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A broker on which a fault search can run a test. Only the embedded one is. */
public interface Hookable {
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
