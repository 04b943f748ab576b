package dev.embeddedbroker.junit.internal.spring.search;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ClassUtils;

/** What outlives a process in production, and so is the same for every instance. */
final class Surroundings {
  private static final String SERVER = "server";
  private static final String MANAGEMENT = "management";
  private static final String BOOT = "org.springframework.boot.SpringApplication";
  private static final List<String> SCHEMA_ACTIONS =
      List.of(
          "spring.jpa.hibernate.ddl-auto",
          "spring.jpa.properties.hibernate.hbm2ddl.auto",
          "spring.jpa.properties.jakarta.persistence.schema-generation.database.action");

  private final Map<String, Object> properties = new HashMap<>();
  private final ConfigurableApplicationContext ofTest;
  private final BeanRoles roles;

  Surroundings(ConfigurableApplicationContext ofTest, BeanRoles roles) {
    this.ofTest = ofTest;
    this.roles = roles;
    keepTheDatabase();
    // The test's port leads to whichever instance is the newest.
    if (servers().contains(SERVER)) {
      properties.put("server.port", 0);
    }
    if (servers().contains(MANAGEMENT)) {
      properties.put("management.server.port", 0);
    }
  }

  /** It is 0 if there is no such server. */
  static int portOf(ConfigurableApplicationContext context, String server) {
    return context.getEnvironment().getProperty("local." + server + ".port", Integer.class, 0);
  }

  List<String> servers() {
    int port = portOf(ofTest, SERVER);
    int management = portOf(ofTest, MANAGEMENT);
    if (port == 0) {
      return List.of();
    }
    return management == 0 || management == port ? List.of(SERVER) : List.of(SERVER, MANAGEMENT);
  }

  /** Takes an instance's context before it is refreshed. */
  void passTo(ConfigurableApplicationContext instance) {
    instance
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("embeddedBrokerInstance", properties));
    ConfigurableListableBeanFactory beans = instance.getBeanFactory();
    if (!roles.spies.isEmpty()) {
      beans.addBeanPostProcessor(new Spies(roles.spies));
    }
    // As a bean with no order, it comes after the one that puts new mocks in.
    BeanFactoryPostProcessor last =
        same -> {
          share((DefaultListableBeanFactory) beans);
          roles.leaveSpiesToUs(beans);
          leaveOutOfShutdown(instance);
        };
    beans.registerSingleton(Surroundings.class.getName(), last);
  }

  private void keepTheDatabase() {
    Environment environment = ofTest.getEnvironment();
    properties.put(SCHEMA_ACTIONS.get(0), "none");
    SCHEMA_ACTIONS.stream()
        .filter(environment::containsProperty)
        .forEach(name -> properties.put(name, "none"));
    properties.put("spring.jpa.generate-ddl", false);
    // An embedded database gets a new name in each context.
    ConfigurableListableBeanFactory beans = ofTest.getBeanFactory();
    for (String name : beans.getSingletonNames()) {
      if (name.matches(
          "spring\\.datasource-org\\.springframework\\.boot\\..*DataSourceProperties")) {
        Object source = Objects.requireNonNull(beans.getSingleton(name));
        if (ReflectionTestUtils.invokeGetterMethod(source, "url") instanceof String url
            && !url.isBlank()) {
          properties.put("spring.datasource.url", url);
        } else if (ReflectionTestUtils.invokeMethod(source, "determineDatabaseName")
            instanceof String database) {
          properties.put("spring.datasource.generate-unique-name", false);
          properties.put("spring.datasource.name", database);
        }
      }
    }
  }

  // Spring neither sets up nor closes a singleton that it is given.
  private void share(DefaultListableBeanFactory beans) {
    roles.lasting.forEach(
        (name, bean) -> {
          if (beans.containsBeanDefinition(name)) {
            beans.destroySingleton(name);
            beans.registerSingleton(name, bean);
          }
        });
  }

  /** Boot's hook would keep a crashed context in memory, and run its code as the JVM ends. */
  private static void leaveOutOfShutdown(ConfigurableApplicationContext instance) {
    ClassLoader loader = instance.getClassLoader();
    if (ClassUtils.isPresent(BOOT, loader)) {
      Object hook =
          Objects.requireNonNull(
              ReflectionTestUtils.getField(
                  ClassUtils.resolveClassName(BOOT, loader), "shutdownHook"));
      synchronized (hook.getClass()) {
        ((Collection<?>) Objects.requireNonNull(ReflectionTestUtils.getField(hook, "contexts")))
            .remove(instance);
      }
    }
  }
}
