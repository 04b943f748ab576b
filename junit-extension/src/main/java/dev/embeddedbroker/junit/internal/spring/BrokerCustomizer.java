package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.env.Environment;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.util.ClassUtils;

/**
 * Gives an application context its broker. It is part of the context's cache key, so classes with
 * equal annotations can share a context.
 */
record BrokerCustomizer(EmbeddedBroker annotation) implements ContextCustomizer {
  private static final String OWNER_BEAN = ContextBroker.class.getName();
  private static final String EMBEDDED_KAFKA =
      "org.springframework.kafka.test.context.EmbeddedKafka";

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    ApplicationContext parent = configuration.getParentApplicationContext();
    ContextBroker owner;
    try {
      // Each level of a @ContextHierarchy comes here, and they are one application.
      owner =
          parent != null && parent.containsBean(OWNER_BEAN)
              ? parent.getBean(ContextBroker.class)
              : start(context, configuration.getTestClass());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "@EmbeddedBroker on "
              + configuration.getTestClass().getSimpleName()
              + ": "
              + e.getMessage(),
          e);
    }
    if (has("org.springframework.kafka.core.KafkaTemplate")) {
      context.getBeanFactory().addBeanPostProcessor(new SpringKafkaWatcher(owner.clients()));
    }
    BrokerProperties.addTo(context, owner.broker(), annotation.bootstrapServersProperty());
  }

  /** Spring prints this when a context fails to load, and the annotation can hold passwords. */
  @Override
  public String toString() {
    return "@EmbeddedBroker with the topics " + List.of(annotation.topics());
  }

  private ContextBroker start(ConfigurableApplicationContext context, Class<?> testClass) {
    if (MergedAnnotations.from(testClass, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
        .isPresent(EMBEDDED_KAFKA)) {
      throw new IllegalArgumentException(
          "The class or a base class has @EmbeddedKafka too. Remove one of the two");
    }
    if (annotation.bootstrapServersProperty().isBlank()) {
      throw new IllegalArgumentException("bootstrapServersProperty must name a property");
    }
    EmbeddedBroker resolved = resolved(context.getEnvironment());
    ContextBroker owner = ClassRun.open(testClass, resolved);
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    // The first to be registered is the last to be destroyed, so the broker outlives its clients.
    // It is no Lifecycle, because Spring 7 stops those while a cached context is not in use.
    ((DefaultSingletonBeanRegistry) beans).registerDisposableBean(OWNER_BEAN, owner::close);
    beans.registerSingleton(OWNER_BEAN, owner);
    beans.registerSingleton("embeddedBroker", owner.broker());
    if (has("org.springframework.kafka.test.EmbeddedKafkaBroker")
        && has("org.apache.kafka.clients.admin.Admin")) {
      beans.registerSingleton("embeddedKafka", EmbeddedKafkaAdapter.of(owner.broker(), resolved));
    }
    return owner;
  }

  private EmbeddedBroker resolved(Environment environment) {
    Map<String, Object> attributes =
        new HashMap<>(AnnotationUtils.getAnnotationAttributes(annotation));
    attributes.replaceAll(
        (name, value) ->
            value instanceof String[] texts
                ? Stream.of(texts)
                    .map(environment::resolveRequiredPlaceholders)
                    .toArray(String[]::new)
                : value);
    return AnnotationUtils.synthesizeAnnotation(attributes, EmbeddedBroker.class, null);
  }

  private static boolean has(String className) {
    return ClassUtils.isPresent(className, BrokerCustomizer.class.getClassLoader());
  }
}
