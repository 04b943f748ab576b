package dev.embeddedbroker.junit;

import dev.embeddedbroker.kit.internal.search.Budget;
import dev.embeddedbroker.kit.internal.search.Search;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes each run of a search an invocation of the test. The last one carries the verdict. */
final class FaultTestExtension implements TestTemplateInvocationContextProvider {
  // Replays and controls, beyond the budget.
  private static final int SPARE_RUNS = 50;

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return annotationOf(context).isPresent();
  }

  static Optional<FaultTest> annotationOf(ExtensionContext context) {
    return AnnotationSupport.findAnnotation(context.getTestMethod(), FaultTest.class);
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    FaultTest annotation = annotationOf(context).orElseThrow();
    Budget budget;
    try {
      budget =
          Budget.of(
              annotation.runs(),
              annotation.seconds(),
              List.of(annotation.without()),
              annotation.replay());
    } catch (IllegalArgumentException e) {
      throw new ExtensionConfigurationException(
          "@FaultTest on " + context.getRequiredTestMethod().getName() + ": " + e.getMessage(), e);
    }
    Search search = new Search(budget, schedule -> "@FaultTest(replay = \"" + schedule + "\")");
    FaultRun first = new FaultRun(search, search.takeNext().orElseThrow(), 0);
    return Stream.<TestTemplateInvocationContext>iterate(
        first, Objects::nonNull, last -> ((FaultRun) last).successor(budget.runs() + SPARE_RUNS));
  }
}
