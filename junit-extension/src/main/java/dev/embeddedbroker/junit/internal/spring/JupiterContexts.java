package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.junit.internal.spring.search.SearchedContext;
import java.lang.reflect.Method;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.springframework.beans.factory.annotation.ParameterResolutionDelegate;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** What the Jupiter side asks of Spring, in the calls that Spring 6.2 and 7 share. */
public final class JupiterContexts {
  private JupiterContexts() {}

  /** Loads the test's application context if need be, and restarts it if it was paused. */
  public static <T> T bean(ExtensionContext context, Class<T> type) {
    return SpringExtension.getApplicationContext(context).getBean(type);
  }

  public static String resolvePlaceholders(ExtensionContext context, String text) {
    return SpringExtension.getApplicationContext(context)
        .getEnvironment()
        .resolveRequiredPlaceholders(text);
  }

  /** Hands the application over to instances, unless an earlier run has. Returns what ends them. */
  public static AutoCloseable startInstances(ExtensionContext run) {
    SearchedContext searched =
        SearchedContext.of(SpringExtension.getApplicationContext(run), run.getRequiredTestClass());
    run.getTestInstances().ifPresent(all -> all.getAllInstances().forEach(searched::injectInto));
    return searched;
  }

  public static boolean autowires(Method method) {
    return IntStream.range(0, method.getParameterCount())
        .anyMatch(at -> ParameterResolutionDelegate.isAutowirable(method.getParameters()[at], at));
  }

  /** Spring takes every parameter of a constructor that it autowires. */
  public static boolean resolves(ParameterContext parameter, ExtensionContext context) {
    return new SpringExtension().supportsParameter(parameter, context);
  }
}
