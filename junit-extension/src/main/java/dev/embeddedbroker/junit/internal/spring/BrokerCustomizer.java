package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.internal.wait.Idle;
import dev.embeddedbroker.junit.internal.spring.work.ContextWork;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.util.ClassUtils;

/**
 * Gives an application context its broker. It is part of the context's cache key, so classes with
 * equal annotations can share a context.
 */
public record BrokerCustomizer(Annotation annotation) implements ContextCustomizer {
  private static final String OWNER_BEAN = SharedBroker.class.getName();
  private static final String EMBEDDED_KAFKA =
      "org.springframework.kafka.test.context.EmbeddedKafka";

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
    SharedBroker owner;
    try {
      // Each level of a @ContextHierarchy comes here, and they are one application.
      owner =
          parent != null && parent.containsBean(OWNER_BEAN)
              ? parent.getBean(SharedBroker.class)
              : start(context, configuration.getTestClass(), declaration);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "@EmbeddedBroker on "
              + configuration.getTestClass().getSimpleName()
              + ": "
              + e.getMessage(),
          e);
    }
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    Idle idle = ((Idle.Owner) owner.broker()).idle();
    ContextWork work = new ContextWork(beans, idle, configuration.getTestClass());
    if (has("org.springframework.kafka.core.KafkaTemplate")) {
      beans.addBeanPostProcessor(new SpringKafkaWatcher(owner.producers()));
      ListenerContainers listeners = new ListenerContainers(beans, owner.broker(), work);
      beans.registerSingleton(ListenerContainers.class.getName(), listeners);
      owner.add(listeners);
      if (has("org.apache.kafka.streams.KafkaStreams")) {
        StreamsApplications streams = new StreamsApplications(owner.broker(), context);
        beans.addBeanPostProcessor(streams);
        beans.registerSingleton(StreamsApplications.class.getName(), streams.lifecycle());
        owner.add(streams);
      }
    }
    beans.addBeanPostProcessor(work);
    owner.add(work);
    idle.alsoAwait(work);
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
    ((DefaultSingletonBeanRegistry) beans)
        .registerDisposableBean(
            OWNER_BEAN,
            () -> {
              freePorts.run();
              owner.close();
            });
    beans.registerSingleton(OWNER_BEAN, owner);
    beans.registerSingleton("embeddedBroker", owner.broker());
    if (has("org.springframework.kafka.test.EmbeddedKafkaBroker")
        && has("org.apache.kafka.clients.admin.Admin")) {
      beans.registerSingleton("embeddedKafka", EmbeddedKafkaAdapter.of(owner.broker(), resolved));
    }
    return owner;
  }

  private static boolean has(String className) {
    return ClassUtils.isPresent(className, BrokerCustomizer.class.getClassLoader());
  }
}
