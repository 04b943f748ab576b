package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.OutsideWork;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.junit.internal.spring.work.ContextWork;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.MergedContextConfiguration;

/** What we keep in one application context to follow its listeners, streams and tasks. */
public final class ContextParts implements SharedBroker.Steps {
  private final MergedContextConfiguration configuration;
  private final ContextWork work;
  private final List<SharedBroker.Steps> steps = new ArrayList<>();
  private final List<BooleanSupplier> damage = new ArrayList<>();
  private Runnable removeStoppedMembers = () -> {};
  private Runnable leave = () -> {};
  private volatile boolean left;

  ContextParts(
      ConfigurableApplicationContext context,
      MergedContextConfiguration configuration,
      Broker broker) {
    this.configuration = configuration;
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    work = new ContextWork(beans, TestHooks.of(broker).idle(), configuration.getTestClass());
    if (BrokerCustomizer.hasSpringKafka()) {
      ListenerContainers listeners = new ListenerContainers(beans, broker, work);
      beans.registerSingleton(ListenerContainers.class.getName(), listeners);
      steps.add(listeners);
      damage.add(listeners::anyHasStopped);
      if (BrokerCustomizer.has("org.apache.kafka.streams.KafkaStreams")) {
        StreamsApplications streams = new StreamsApplications(broker, context);
        beans.addBeanPostProcessor(streams);
        beans.registerSingleton(StreamsApplications.class.getName(), streams.lifecycle());
        steps.add(streams);
        removeStoppedMembers = streams::removeStoppedMembers;
        damage.add(streams::anyHasStopped);
      }
    }
    beans.addBeanPostProcessor(work);
    steps.add(work);
    beans.registerSingleton(ContextParts.class.getName(), this);
  }

  public static ContextParts of(ApplicationContext context) {
    return context.getBean(ContextParts.class.getName(), ContextParts.class);
  }

  public MergedContextConfiguration configuration() {
    return configuration;
  }

  /** Begins to follow the context's tasks, without the wait for its listeners. */
  public OutsideWork work() {
    work.beforeTest();
    return work;
  }

  /** Whether a listener or a Streams application that has run no longer works. */
  public boolean isDamaged() {
    return damage.stream().anyMatch(BooleanSupplier::getAsBoolean);
  }

  /** For a context that no longer runs the application. */
  public void leaveTheTests() {
    left = true;
    leave.run();
  }

  @Override
  public void beforeTest() {
    if (!left) {
      steps.forEach(SharedBroker.Steps::beforeTest);
    }
  }

  @Override
  public void afterReset(Runnable reset) {
    if (!left) {
      steps.forEach(step -> step.afterReset(reset));
    }
  }

  /** Streams keeps its partitions when it stops. */
  public void removeStoppedMembers() {
    removeStoppedMembers.run();
  }

  void joinTheTestsOf(SharedBroker owner) {
    owner.add(this);
    // A simulated JVM sees every executor and timer by itself.
    if (!Boolean.getBoolean(Simulator.SKIPS_TIME)) {
      leave = TestHooks.of(owner.broker()).idle().alsoAwait(work);
    }
  }
}
