package dev.embeddedbroker.junit.internal.spring.search;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.internal.hooks.IdleHooks;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.junit.internal.spring.ContextParts;
import dev.embeddedbroker.junit.internal.spring.SpringContexts;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs the application of a test's context as instances that a search can crash. */
public final class SearchedContext implements SharedBroker.Steps, AutoCloseable {
  private static final String BEAN = SearchedContext.class.getName();

  private final ConfigurableApplicationContext context;
  private final Class<?> testClass;
  private final Instances instances;
  private final BeanProxies proxies;
  private final Deque<Runnable> endings = new ArrayDeque<>();
  private @Nullable Application application;

  private SearchedContext(
      ConfigurableApplicationContext context, Class<?> testClass, IdleHooks idle) {
    this.context = context;
    this.testClass = testClass;
    this.instances = new Instances(idle.timeout());
    this.proxies = new BeanProxies(context, instances);
  }

  /** The first call stops the context's own work, and starts the first instance. */
  public static SearchedContext of(ApplicationContext loaded, Class<?> testClass) {
    if (loaded.containsLocalBean(BEAN)) {
      return loaded.getBean(BEAN, SearchedContext.class);
    }
    ConfigurableApplicationContext context = (ConfigurableApplicationContext) loaded;
    SharedBroker shared = context.getBean(SharedBroker.class);
    IdleHooks idle = TestHooks.of(shared.broker()).idle();
    SearchedContext searched = new SearchedContext(context, testClass, idle);
    try {
      searched.start(shared, idle);
    } catch (RuntimeException | Error failure) {
      try (searched) {
        throw failure;
      }
    }
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    beans.registerSingleton(BEAN, searched);
    ((DefaultSingletonBeanRegistry) beans).registerDisposableBean(BEAN, searched::stop);
    return searched;
  }

  /** For a test that got its beans before the first instance started. */
  public void injectInto(Object test) {
    proxies.replaceFieldsOf(test);
  }

  @Override
  public void beforeTest() {
    if (application == null) {
      return;
    }
    List<ContextInstance> live = instances.live();
    if (live.isEmpty() || live.stream().anyMatch(ContextInstance::isDamaged)) {
      replaceInstances(application);
    }
    instances.live().forEach(instance -> instance.run(instance.parts()::beforeTest));
  }

  @Override
  public void afterReset(Runnable reset) {
    for (ContextInstance instance : instances.live()) {
      instance.run(() -> instance.parts().afterReset(reset));
    }
  }

  /** The run has had its verdict. A fault may well leave an application retrying for ever. */
  @Override
  public boolean dropsUnfinishedWork() {
    if (application != null) {
      replaceInstances(application);
    }
    return application != null;
  }

  /** The context no longer runs its application, so no later test may have it. */
  @Override
  public void close() {
    try {
      stop();
    } finally {
      if (context.isActive()) {
        SpringContexts.evict(testClass);
      }
    }
  }

  private void start(SharedBroker shared, IdleHooks idle) {
    ContextParts parts = ContextParts.of(context);
    BeanRoles roles = new BeanRoles(context.getBeanFactory(), testClass);
    Surroundings surroundings = new Surroundings(context, roles);
    parts.leaveTheTests();
    new Standby(context.getBeanFactory(), roles).stopWork();
    parts.removeStoppedMembers();
    for (String server : surroundings.servers()) {
      int port = Surroundings.portOf(context, server);
      endings.push(PortForwarder.open(port, () -> instances.await().portOf(server))::close);
    }
    proxies.install(roles);
    endings.push(proxies::uninstall);
    MockMvcCalls.forward(context, instances);
    // A simulated JVM sees every executor and timer by itself.
    if (!Simulator.skipsTime()) {
      endings.push(idle.alsoAwait(instances));
    }
    application =
        shared
            .broker()
            .application(
                config -> {
                  ContextInstance instance = new ContextInstance(instances);
                  instance.start(parts.configuration(), shared, surroundings);
                  return instance::close;
                });
    endings.push(application::close);
    shared.add(this);
  }

  private static void replaceInstances(Application application) {
    application.crash();
    application.restart();
  }

  private void stop() {
    application = null;
    Runnable ending = endings.poll();
    if (ending != null) {
      try {
        ending.run();
      } finally {
        stop();
      }
    }
  }
}
