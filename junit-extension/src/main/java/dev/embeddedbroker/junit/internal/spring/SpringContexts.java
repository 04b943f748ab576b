package dev.embeddedbroker.junit.internal.spring;

import java.lang.annotation.Annotation;
import java.util.Optional;
import org.springframework.test.annotation.DirtiesContext.HierarchyMode;
import org.springframework.test.context.BootstrapUtils;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.TestContextManager;

/** What every test framework asks of Spring, in the calls that Spring 6.2 and 7 share. */
public final class SpringContexts {
  private SpringContexts() {}

  /** The annotation as Spring sees it: {@code @AliasFor} and nested configuration apply. */
  public static <A extends Annotation> Optional<A> annotationOf(Class<?> testClass, Class<A> type) {
    return Optional.ofNullable(TestContextAnnotationUtils.findMergedAnnotation(testClass, type));
  }

  /** What Spring caches the class's context by. It loads nothing. */
  public static Object cacheKeyOf(Class<?> testClass) {
    return BootstrapUtils.resolveTestContextBootstrapper(testClass)
        .buildMergedContextConfiguration();
  }

  /** Closes the class's application context, as {@code @DirtiesContext} would. */
  public static void evict(Class<?> testClass) {
    new TestContextManager(testClass)
        .getTestContext()
        .markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
  }
}
