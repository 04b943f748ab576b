package dev.embeddedbroker.junit.internal.search;

import dev.embeddedbroker.junit.FaultTest;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.kit.internal.search.SearchedTest;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.search.internal.Runs;
import dev.embeddedbroker.search.internal.verdict.Settings;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.AnnotationSupport;

/** Opens the search of a {@link FaultTest}, or says which search this JVM works for. */
public final class FaultSearches {
  private static volatile @Nullable Runs connected;

  private FaultSearches() {}

  /** Takes JUnit's configuration parameters. */
  public static SearchedTest open(
      Class<?> testClass, Method method, Function<String, Optional<String>> parameters) {
    FaultTest annotation = AnnotationSupport.findAnnotation(method, FaultTest.class).orElseThrow();
    String instances = annotation.instances() == 1 ? "" : ", instances = " + annotation.instances();
    try {
      return new SearchedTest(
          new TestName(testClass, method.getName()),
          Settings.declared(
              annotation.runs(),
              annotation.seconds(),
              List.of(annotation.without()),
              annotation.replay(),
              annotation.instances()),
          new TargetSettings(parameters, System::getenv),
          (schedule, runs) ->
              "@FaultTest(replay = \"%s\"%s%s)"
                  .formatted(
                      schedule, runs.isPresent() ? ", runs = " + runs.getAsInt() : "", instances));
    } catch (IllegalArgumentException e) {
      throw new ExtensionConfigurationException(
          "@FaultTest on " + method.getName() + ": " + e.getMessage(), e);
    }
  }

  /**
   * Makes this JVM a worker. A {@link FaultTest} then makes the runs that it is given, reports
   * each, and leaves the verdict to the other side.
   */
  public static void connect(@Nullable Runs search) {
    connected = search;
  }

  public static Optional<Runs> connected() {
    return Optional.ofNullable(connected);
  }
}
