package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import java.beans.PropertyDescriptor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;

/**
 * Overrides what Spring Boot knows of the application's own cluster where no property can: a
 * property can be outranked but not unset, and connection details outrank every property.
 */
record BootConnections(Broker broker, ConfigurableEnvironment environment)
    implements BeanPostProcessor {
  private static final List<String> PACKAGES =
      List.of(
          "org.springframework.boot.autoconfigure.kafka.",
          "org.springframework.boot.kafka.autoconfigure.");

  /** Outranks the beans that {@code @ServiceConnection}, Docker Compose or the application add. */
  void overrideConnectionDetails(ConfigurableListableBeanFactory beans) {
    ClassLoader loader = beans.getBeanClassLoader();
    for (String name : PACKAGES) {
      if (ClassUtils.isPresent(name + "KafkaConnectionDetails", loader)) {
        override(beans, ClassUtils.resolveClassName(name + "KafkaConnectionDetails", loader));
      }
    }
  }

  /** Takes out the application's stores and ways to log in, which would clash with the broker's. */
  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (PACKAGES.stream()
            .anyMatch(each -> bean.getClass().getName().equals(each + "KafkaProperties"))
        && broker.bootstrapServers().equals(address())) {
      BeanWrapper properties = PropertyAccessorFactory.forBeanPropertyAccess(bean);
      TestProperties test = new TestProperties(environment);
      for (String client : List.of("", "admin.", "consumer.", "producer.", "streams.")) {
        clearStores(properties, client + "ssl", test);
        ((Map<?, ?>) Objects.requireNonNull(properties.getPropertyValue(client + "properties")))
            .keySet()
            .removeIf(
                key ->
                    key.toString().matches("(ssl|sasl)\\..*")
                        && !broker.clientConfig().containsKey(key)
                        && !test.sets("spring.kafka." + client + "properties." + key));
      }
    }
    return bean;
  }

  private static void clearStores(BeanWrapper properties, String path, TestProperties test) {
    BeanWrapper ssl =
        PropertyAccessorFactory.forBeanPropertyAccess(
            Objects.requireNonNull(properties.getPropertyValue(path)));
    for (PropertyDescriptor setting : ssl.getPropertyDescriptors()) {
      if (setting.getWriteMethod() != null
          && !test.sets("spring.kafka." + path + "." + setting.getName())) {
        ssl.setPropertyValue(setting.getName(), null);
      }
    }
  }

  private <T> void override(ConfigurableListableBeanFactory beans, Class<T> type) {
    List<String> others =
        Stream.of(beans.getBeanNamesForType(type, true, false))
            .filter(name -> !isBootsOwn(beans, name))
            .toList();
    if (others.isEmpty()) {
      return;
    }
    others.stream()
        .filter(beans::containsBeanDefinition)
        .forEach(name -> beans.getBeanDefinition(name).setPrimary(false));
    // With no protocol and no bundle of its own, it leaves those to the properties.
    InvocationHandler details =
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "getBootstrapServers" -> List.of(address().split(","));
              case "equals" -> proxy == arguments[0];
              case "hashCode" -> System.identityHashCode(proxy);
              case "toString" -> "The connection details of @EmbeddedBroker";
              default -> InvocationHandler.invokeDefault(proxy, method, arguments);
            };
    RootBeanDefinition ours =
        new RootBeanDefinition(
            type,
            () ->
                type.cast(
                    Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, details)));
    ours.setPrimary(true);
    ((BeanDefinitionRegistry) beans)
        .registerBeanDefinition("embeddedBrokerConnectionDetails", ours);
  }

  private static boolean isBootsOwn(ConfigurableListableBeanFactory beans, String name) {
    Class<?> type = beans.getType(name, false);
    return type != null && type.getSimpleName().equals("PropertiesKafkaConnectionDetails");
  }

  private String address() {
    return environment.getProperty(BrokerProperties.BOOTSTRAP_SERVERS, broker.bootstrapServers());
  }
}
