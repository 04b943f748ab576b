package dev.embeddedbroker.compat.wire;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.parallel.ResourceLocksProvider;

/** Keeps scenarios, which use the same Kafka, from running beside a case that must be alone. */
final class SharedKafkaLock implements ResourceLocksProvider {
  @Override
  public Set<Lock> provideForMethod(List<Class<?>> enclosing, Class<?> testClass, Method method) {
    WireCase declared = method.getAnnotation(WireCase.class);
    boolean shared = declared.on() == Brokers.class || declared.on() == Brokers.KafkaDefaults.class;
    return declared.alone() && shared
        ? Set.of(new Lock(org.junit.jupiter.api.parallel.Resources.GLOBAL))
        : Set.of();
  }
}
