package dev.embeddedbroker.compat.scenario;

import java.util.Set;
import org.junit.jupiter.api.parallel.ResourceLocksProvider;
import org.junit.jupiter.api.parallel.Resources;

/** Scenarios share one real Kafka, so there a wait would cover the groups of other scenarios. */
final class AloneOnRealKafka implements ResourceLocksProvider {
  @Override
  public Set<Lock> provideForClass(Class<?> scenario) {
    boolean hasItsOwnBroker =
        System.getProperty("embeddedbroker.target", "embedded").equals("embedded");
    return hasItsOwnBroker ? Set.of() : Set.of(new Lock(Resources.GLOBAL));
  }
}
