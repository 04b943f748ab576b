package dev.embeddedbroker.junit.internal.spring.search;

import dev.embeddedbroker.junit.internal.spring.work.OwnCode;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Sorts the beans of the test's context by what becomes of them in a crash. */
final class BeanRoles {
  private static final String OVERRIDES =
      "org.springframework.test.context.bean.override.internalBeanOverrideRegistry";
  private static final String TEST_COMPONENT =
      "org.springframework.boot.test.context.TestComponent";
  private static final String APPLICATION = "org.springframework.boot.SpringBootConfiguration";
  private static final String CONFIGURATION =
      "org.springframework.context.annotation.Configuration";
  private static final String LISTENER = "org.springframework.kafka.annotation.KafkaListener";

  /** Other processes, and what sets them up once. */
  private static final List<String> OUTSIDE =
      List.of(
          "org.testcontainers.lifecycle.Startable",
          "com.github.tomakehurst.wiremock.WireMockServer",
          "org.springframework.jdbc.datasource.embedded.EmbeddedDatabase",
          "org.springframework.jdbc.datasource.init.DataSourceInitializer",
          "org.springframework.boot.sql.init.AbstractScriptDatabaseInitializer");

  /** Every instance gets these very objects. */
  final Map<String, Object> lasting = new LinkedHashMap<>();

  /** Each instance has its own, whose calls the test's spy records and may answer. */
  final Map<String, Object> spies = new LinkedHashMap<>();

  /** The application's own code and memory, which end with an instance. */
  final Map<String, Object> own = new LinkedHashMap<>();

  private final ConfigurableListableBeanFactory beans;
  private final Class<?> testClass;

  /** Whether the application is not in the test's sources, so that all there is the test's. */
  private final boolean testsLieApart;

  BeanRoles(ConfigurableListableBeanFactory beans, Class<?> testClass) {
    this.beans = beans;
    this.testClass = testClass;
    this.testsLieApart =
        Stream.of(beans.getBeanDefinitionNames())
            .map(beans::getSingleton)
            .filter(Objects::nonNull)
            .map(BeanRoles::classOf)
            .anyMatch(type -> !liesWithTheTest(type) && isAnnotated(type, APPLICATION));
    OwnCode ownCode = new OwnCode(testClass);
    boolean hasMockito = ClassUtils.isPresent("org.mockito.Mockito", getClass().getClassLoader());
    for (String name : beans.getBeanDefinitionNames()) {
      Object bean = beans.getSingleton(name);
      if (bean == null
          || bean instanceof BeanPostProcessor
          || bean instanceof BeanFactoryPostProcessor) {
        continue;
      }
      Object product =
          bean instanceof FactoryBean && isOutside(beans.getType(name, false))
              ? beans.getBean(name)
              : bean;
      if (hasMockito && Spies.isSpy(bean)) {
        spies.put(name, bean);
      } else if ((hasMockito && Spies.isMock(bean))
          || overrides(beans, "handlerToBeanNameMap").containsValue(name)
          || isOutside(product.getClass())
          || isTestDouble(name, bean)) {
        lasting.put(name, product);
      } else if (!(bean instanceof FactoryBean) && ownCode.has(classOf(bean))) {
        own.put(name, bean);
      }
    }
  }

  /** Spring would put a new spy in the place of the one that reports to the test's. */
  void leaveSpiesToUs(ConfigurableListableBeanFactory instance) {
    overrides(instance, "wrappingBeanOverrideHandlers").keySet().removeAll(spies.keySet());
  }

  static Class<?> classOf(Object bean) {
    return ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
  }

  static boolean isAnnotated(Class<?> type, String annotation) {
    return MergedAnnotations.from(type, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
        .isPresent(annotation);
  }

  private boolean isOutside(@Nullable Class<?> type) {
    ClassLoader loader = beans.getBeanClassLoader();
    return type != null
        && OUTSIDE.stream()
            .filter(name -> ClassUtils.isPresent(name, loader))
            .anyMatch(name -> ClassUtils.resolveClassName(name, loader).isAssignableFrom(type));
  }

  private static Map<?, ?> overrides(ConfigurableListableBeanFactory beans, String field) {
    return beans.containsSingleton(OVERRIDES)
            && ReflectionTestUtils.getField(beans.getBean(OVERRIDES), field)
                instanceof Map<?, ?> map
        ? map
        : new LinkedHashMap<>();
  }

  /** A fake or a probe: a class of the test's, or a collection, that the tests add. */
  private boolean isTestDouble(String name, Object bean) {
    Class<?> type = classOf(bean);
    BeanDefinition definition = beans.getMergedBeanDefinition(name);
    Class<?> maker =
        definition instanceof RootBeanDefinition root && root.getResolvedFactoryMethod() != null
            ? root.getResolvedFactoryMethod().getDeclaringClass()
            : type;
    if (!isAnnotated(maker, TEST_COMPONENT) && !(testsLieApart && liesWithTheTest(maker))) {
      return false;
    }
    // One that only makes beans must make them anew from each instance's own.
    if (isAnnotated(type, CONFIGURATION) && !collects(type)) {
      return false;
    }
    return holdsData(bean.getClass()) || liesWithTheTest(type);
  }

  private boolean liesWithTheTest(Class<?> type) {
    return Objects.equals(
        type.getProtectionDomain().getCodeSource(),
        testClass.getProtectionDomain().getCodeSource());
  }

  private static boolean collects(Class<?> configuration) {
    return isAnnotated(configuration, LISTENER)
        || Stream.of(ReflectionUtils.getAllDeclaredMethods(configuration))
            .anyMatch(method -> MergedAnnotations.from(method).isPresent(LISTENER))
        || Stream.of(configuration.getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .filter(field -> field.getAnnotations().length == 0)
            .anyMatch(field -> holdsData(field.getType()));
  }

  private static boolean holdsData(Class<?> type) {
    return Stream.of(Collection.class, Map.class, Number.class)
        .anyMatch(holder -> holder.isAssignableFrom(type));
  }
}
