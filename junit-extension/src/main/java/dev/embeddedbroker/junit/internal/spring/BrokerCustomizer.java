package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.util.Objects;
import java.util.function.Consumer;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextLoadException;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.SmartContextLoader;
import org.springframework.util.ClassUtils;

/**
 * Gives an application context its broker. It is part of the context's cache key, so classes with
 * equal annotations can share a context.
 */
public record BrokerCustomizer(Annotation annotation) implements ContextCustomizer {
  private static final String OWNER_BEAN = SharedBroker.class.getName();
  private static final String EMBEDDED_KAFKA =
      "org.springframework.kafka.test.context.EmbeddedKafka";

  /** A loader passes nothing to its customizers, but it calls them on its own thread. */
  private static final ThreadLocal<Another> ANOTHER = new ThreadLocal<>();

  private record Another(SharedBroker owner, Consumer<ConfigurableApplicationContext> prepare) {}

  /** Loads a context that Spring does not cache, on the broker of one that it does. */
  public static ConfigurableApplicationContext loadAnother(
      MergedContextConfiguration configuration,
      SharedBroker owner,
      Consumer<ConfigurableApplicationContext> prepare) {
    ANOTHER.set(new Another(owner, prepare));
    try {
      return (ConfigurableApplicationContext)
          ((SmartContextLoader) Objects.requireNonNull(configuration.getContextLoader()))
              .loadContext(configuration);
    } catch (Exception e) {
      Throwable cause = e instanceof ContextLoadException ? e.getCause() : e;
      throw cause instanceof RuntimeException own ? own : new IllegalStateException(cause);
    } finally {
      ANOTHER.remove();
    }
  }

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    Declaration declaration = Declaration.of(annotation);
    // Another customizer adds the dynamic properties, perhaps after this one.
    boolean waits =
        declaration.hasPlaceholders()
            && configuration.getContextCustomizers().stream()
                .anyMatch(each -> each.getClass().getSimpleName().startsWith("DynamicProperties"));
    if (!waits) {
      connect(context, configuration, declaration);
    }
    context.addBeanFactoryPostProcessor(
        new BeanDefinitionRegistryPostProcessor() {
          @Override
          public void postProcessBeanDefinitionRegistry(
              BeanDefinitionRegistry beforeAnyConfigurationIsRead) {
            if (waits) {
              connect(context, configuration, declaration);
            }
          }

          // By now, @PropertySource has added its files.
          @Override
          public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
            SharedBroker owner = context.getBean(OWNER_BEAN, SharedBroker.class);
            addProperties(context, owner, declaration);
            BootConnections boot = new BootConnections(owner.broker(), context.getEnvironment());
            boot.overrideConnectionDetails(beans);
            beans.addBeanPostProcessor(boot);
          }
        });
  }

  /** Spring prints this when a context fails to load, and the annotation can hold passwords. */
  @Override
  public String toString() {
    return Declaration.of(annotation).toString();
  }

  private static void connect(
      ConfigurableApplicationContext context,
      MergedContextConfiguration configuration,
      Declaration declaration) {
    ApplicationContext parent = configuration.getParentApplicationContext();
    Another another = ANOTHER.get();
    SharedBroker owner;
    try {
      // Each level of a @ContextHierarchy comes here, and they are one application.
      owner =
          parent != null && parent.containsBean(OWNER_BEAN)
              ? parent.getBean(SharedBroker.class)
              : another != null
                  ? addBeans(context, another.owner, declaration)
                  : start(context, configuration.getTestClass(), declaration);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "@EmbeddedBroker on "
              + configuration.getTestClass().getSimpleName()
              + ": "
              + e.getMessage(),
          e);
    }
    ContextParts parts = new ContextParts(context, configuration, owner.broker());
    if (another == null) {
      parts.joinTheTestsOf(owner);
      if (hasSpringKafka()) {
        context.getBeanFactory().addBeanPostProcessor(new SpringKafkaWatcher(owner.producers()));
      }
    } else {
      another.prepare.accept(context);
    }
    addProperties(context, owner, declaration);
  }

  private static void addProperties(
      ConfigurableApplicationContext context, SharedBroker owner, Declaration declaration) {
    BrokerProperties.addTo(context, owner.broker(), declaration.text("bootstrapServersProperty"));
  }

  private static SharedBroker start(
      ConfigurableApplicationContext context, Class<?> testClass, Declaration declaration) {
    if (MergedAnnotations.from(testClass, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
        .isPresent(EMBEDDED_KAFKA)) {
      throw new IllegalArgumentException(
          "The class or a base class has @EmbeddedKafka too. Remove one of the two");
    }
    if (declaration.text("bootstrapServersProperty").isBlank()) {
      throw new IllegalArgumentException("bootstrapServersProperty must name a property");
    }
    Declaration resolved =
        declaration.resolvedBy(context.getEnvironment()::resolveRequiredPlaceholders);
    SharedBroker owner;
    try {
      owner = ClassRun.open(testClass, resolved);
    } catch (UncheckedIOException e) {
      throw FixedPorts.explain(e);
    }
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    // The first to be registered is the last to be destroyed, so the broker outlives its clients.
    // It is no Lifecycle, because Spring 7 stops those while a cached context is not in use.
    Runnable freePorts = FixedPorts.note(owner.broker(), testClass);
    Runnable forget = CachedContexts.note(testClass);
    ((DefaultSingletonBeanRegistry) beans)
        .registerDisposableBean(
            OWNER_BEAN,
            () -> {
              forget.run();
              freePorts.run();
              owner.close();
            });
    return addBeans(context, owner, declaration);
  }

  private static SharedBroker addBeans(
      ConfigurableApplicationContext context, SharedBroker owner, Declaration declaration) {
    Declaration resolved =
        declaration.resolvedBy(context.getEnvironment()::resolveRequiredPlaceholders);
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    beans.registerSingleton(OWNER_BEAN, owner);
    beans.registerSingleton("embeddedBroker", owner.broker());
    if (has("org.springframework.kafka.test.EmbeddedKafkaBroker")
        && has("org.apache.kafka.clients.admin.Admin")) {
      beans.registerSingleton("embeddedKafka", EmbeddedKafkaAdapter.of(owner.broker(), resolved));
    }
    return owner;
  }

  public static boolean hasSpringKafka() {
    return has("org.springframework.kafka.core.KafkaTemplate");
  }

  static boolean has(String className) {
    return ClassUtils.isPresent(className, BrokerCustomizer.class.getClassLoader());
  }
}
