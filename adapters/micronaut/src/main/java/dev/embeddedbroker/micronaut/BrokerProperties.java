package dev.embeddedbroker.micronaut;

import dev.embeddedbroker.kit.ManagedBroker;
import io.micronaut.test.support.TestPropertyProvider;
import io.micronaut.test.support.TestPropertyProviderFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.opentest4j.TestAbortedException;

/** Starts the broker as Micronaut gathers a test's properties. Micronaut finds it by itself. */
public final class BrokerProperties implements TestPropertyProviderFactory {
  // Micronaut passes nothing but the test class. An entry lives as long as its class runs.
  static final Map<Class<?>, ManagedBroker> RUNNING = new ConcurrentHashMap<>();

  @Override
  public TestPropertyProvider create(Map<String, Object> available, Class<?> testClass) {
    EmbeddedBroker annotation = testClass.getAnnotation(EmbeddedBroker.class);
    if (annotation == null) {
      return Map::of;
    }
    return () ->
        RUNNING
            .computeIfAbsent(
                testClass, same -> ManagedBroker.open(annotation, TestAbortedException.class))
            .applicationProperties("kafka.", available.keySet());
  }
}
