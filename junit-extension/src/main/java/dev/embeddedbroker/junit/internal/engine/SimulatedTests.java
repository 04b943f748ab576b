package dev.embeddedbroker.junit.internal.engine;

import dev.embeddedbroker.internal.shared.time.SimulatedTime;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import dev.embeddedbroker.junit.internal.worker.WorkerCommand;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.ConfigurationParameters;

/** Says which tests run in a worker. */
final class SimulatedTests {
  private final ConfigurationParameters parameters;

  SimulatedTests(ConfigurationParameters parameters) {
    this.parameters = parameters;
  }

  /** A quick look that errs towards yes. */
  static boolean mayBeIn(Class<?> type) {
    for (Class<?> outer = type.getEnclosingClass();
        outer != null;
        outer = outer.getEnclosingClass()) {
      if (skipsTime(List.of(outer))) {
        return true;
      }
    }
    return isIn(type, new HashSet<>());
  }

  /** Takes the elements around a test, nearest first. The nearest annotation applies. */
  static boolean skipsTime(List<? extends AnnotatedElement> elements) {
    return elements.stream()
        .flatMap(
            element -> AnnotationSupport.findAnnotation(element, EmbeddedBroker.class).stream())
        .findFirst()
        .filter(EmbeddedBroker::skipIdleTime)
        .isPresent();
  }

  /** On real Kafka the extension skips these tests, and a worker needs no second one. */
  boolean canRun() {
    return settings().isEmbedded() && !SimulatedTime.IS_ON;
  }

  Optional<Mirror.Role> roleOf(Method method, List<Class<?>> classes) {
    // Quarkus loads a copy of this library for itself, which a worker could not talk to.
    if (classes.stream()
        .flatMap(type -> Stream.of(type.getAnnotations()))
        .anyMatch(each -> each.annotationType().getName().startsWith("io.quarkus.test."))) {
      return Optional.empty();
    }
    Optional<FaultTest> search = AnnotationSupport.findAnnotation(method, FaultTest.class);
    if (search.isEmpty()) {
      return skipsTime(
              Stream.<AnnotatedElement>concat(Stream.of(method), classes.stream()).toList())
          ? Optional.of(Mirror.Role.TEST)
          : Optional.empty();
    }
    boolean replays =
        !search.get().replay().isEmpty() || settings().get("search.replay").isPresent();
    // A debugger's breakpoints are in this JVM.
    return replays && WorkerCommand.isDebugged()
        ? Optional.empty()
        : Optional.of(Mirror.Role.SEARCH);
  }

  private TargetSettings settings() {
    return new TargetSettings(parameters::get, System::getenv);
  }

  private static boolean isIn(Class<?> type, Set<Class<?>> seen) {
    return seen.add(type)
        && (skipsTime(List.of(type))
            || !ReflectionSupport.findMethods(
                    type,
                    method ->
                        AnnotationSupport.isAnnotated(method, FaultTest.class)
                            || skipsTime(List.of(method)),
                    HierarchyTraversalMode.TOP_DOWN)
                .isEmpty()
            || ReflectionSupport.findNestedClasses(
                    type, nested -> AnnotationSupport.isAnnotated(nested, Nested.class))
                .stream()
                .anyMatch(nested -> isIn(nested, seen)));
  }
}
