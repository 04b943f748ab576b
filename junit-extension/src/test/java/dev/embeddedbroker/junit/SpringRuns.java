package dev.embeddedbroker.junit;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.springframework.test.annotation.DirtiesContext.HierarchyMode;
import org.springframework.test.context.TestContextManager;

/** Runs Spring tests, and then closes their cached contexts as the end of the JVM would. */
final class SpringRuns {
  private SpringRuns() {}

  static Run of(Class<?>... classes) {
    return of(Map.of(), classes);
  }

  static Run of(Map<String, String> settings, Class<?>... classes) {
    try {
      return Run.of(settings, classes);
    } finally {
      Stream.of(classes).forEach(SpringRuns::evict);
    }
  }

  private static void evict(Class<?> testClass) {
    new TestContextManager(testClass)
        .getTestContext()
        .markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
    Stream.of(testClass.getDeclaredClasses())
        .filter(inner -> inner.isAnnotationPresent(Nested.class))
        .forEach(SpringRuns::evict);
  }

  static class NoBeans {}
}
