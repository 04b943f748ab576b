package dev.embeddedbroker.junit.internal.engine;

import java.util.HashSet;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.launcher.PostDiscoveryFilter;

/**
 * Keeps Jupiter from running the tests that our engine has taken. If a build leaves our engine out,
 * nothing is claimed, so no test is ever dropped.
 */
public final class Claims implements PostDiscoveryFilter {
  // A launcher discovers and filters on one thread.
  private static final ThreadLocal<Set<UniqueId>> CLAIMED = ThreadLocal.withInitial(HashSet::new);

  static void add(UniqueId inJupiter) {
    CLAIMED.get().add(inJupiter);
  }

  static void clear() {
    CLAIMED.remove();
  }

  @Override
  public FilterResult apply(TestDescriptor test) {
    return CLAIMED.get().remove(test.getUniqueId())
        ? FilterResult.excluded("The engine " + SimulationEngine.ID + " runs it")
        : FilterResult.included(null);
  }
}
