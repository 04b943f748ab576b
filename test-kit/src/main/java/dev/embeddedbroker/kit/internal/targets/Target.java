package dev.embeddedbroker.kit.internal.targets;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.BuilderHooks;

/** Where brokers come from. It needs no test framework: whoever chooses one closes it. */
public interface Target extends AutoCloseable {
  /**
   * Returns a broker as declared, which the caller closes.
   *
   * @throws IllegalArgumentException if the declaration is not valid
   * @throws RuntimeException the framework's skip, if this target cannot give what is declared
   */
  Broker open(BuilderHooks declaration, Tenant tenant);

  @Override
  default void close() {}
}
