package dev.embeddedbroker.junit;

import dev.embeddedbroker.junit.internal.search.FaultSearches;
import dev.embeddedbroker.kit.internal.search.SearchedTest;
import dev.embeddedbroker.search.internal.Runs;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes each run of a search an invocation of the test. */
final class FaultTestExtension implements TestTemplateInvocationContextProvider {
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
    Optional<Runs> ofTheParent = FaultSearches.connected();
    SearchedTest own =
        ofTheParent.isPresent()
            ? null
            : FaultSearches.open(
                context.getRequiredTestClass(),
                context.getRequiredTestMethod(),
                context::getConfigurationParameter);
    Runs runs = own == null ? ofTheParent.orElseThrow() : own.search();
    FaultRun first = runs.next().map(request -> new FaultRun(runs, own, request, 0)).orElse(null);
    return Stream.<TestTemplateInvocationContext>iterate(
        first, Objects::nonNull, last -> ((FaultRun) last).successor());
  }
}
