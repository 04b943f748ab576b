package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.springframework.test.annotation.DirtiesContext.HierarchyMode;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** What the JUnit side asks of Spring, in the calls that Spring 6.2 and 7 share. */
public final class SpringContexts {
  private SpringContexts() {}

  /** The annotation as Spring sees it: {@code @AliasFor} and nested configuration apply. */
  public static Optional<EmbeddedBroker> annotationOf(Class<?> testClass) {
    return Optional.ofNullable(
        TestContextAnnotationUtils.findMergedAnnotation(testClass, EmbeddedBroker.class));
  }

  /** Loads the test's application context if need be, and restarts it if it was paused. */
  public static ContextBroker brokerOf(ExtensionContext context) {
    return SpringExtension.getApplicationContext(context).getBean(ContextBroker.class);
  }

  public static Object bean(ExtensionContext context, Class<?> type) {
    return SpringExtension.getApplicationContext(context).getBean(type);
  }

  /** Spring takes every parameter of a constructor that it autowires. */
  public static boolean resolves(ParameterContext parameter, ExtensionContext context) {
    return new SpringExtension().supportsParameter(parameter, context);
  }

  /** Closes the class's application context, as {@code @DirtiesContext} would. */
  static void evict(Class<?> testClass) {
    new TestContextManager(testClass)
        .getTestContext()
        .markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
  }
}
