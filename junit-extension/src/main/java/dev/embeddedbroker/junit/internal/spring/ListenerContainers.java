package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.junit.internal.spring.work.ContextWork;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.event.ConsumerStartingEvent;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.test.util.ReflectionTestUtils;

/**
 * Prepares a context's listeners. It shortens the timers that they leave at Kafka's defaults just
 * before they start, since only then is each one's protocol known.
 */
final class ListenerContainers extends FirstToStart
    implements ApplicationListener<ConsumerStartingEvent>, SharedBroker.Steps {
  private static final String SHORT_MILLIS = "100";

  private final ListableBeanFactory beans;
  private final Broker broker;
  private final String address;
  private final ContextWork work;
  private final ListenerPositions positions;
  private final Set<MessageListenerContainer> announced = ConcurrentHashMap.newKeySet();

  ListenerContainers(ListableBeanFactory beans, Broker broker, ContextWork work) {
    this.beans = beans;
    this.broker = broker;
    // Each instance of a searched application has its own.
    this.address = broker.bootstrapServers();
    this.work = work;
    this.positions = new ListenerPositions(broker);
  }

  @Override
  void beforeOthersStart() {
    positions.forget();
    // Where time is skipped, short timers save nothing, and a skipped minute would cost 600
    // requests.
    if (!TestHooks.of(broker).shortTimers().isEmpty()
        && !Boolean.getBoolean(Simulator.SKIPS_TIME)) {
      all().forEach(this::shortenTimers);
    }
  }

  /** Spring Cloud Stream's containers are no beans, nor are those that an application makes. */
  @Override
  public void onApplicationEvent(ConsumerStartingEvent event) {
    if (event.getSource() instanceof AbstractMessageListenerContainer<?, ?> container) {
      announced.add(container);
      AsyncTaskExecutor executor = container.getContainerProperties().getListenerTaskExecutor();
      if (executor != null) {
        work.ignore(executor);
      }
    }
  }

  @Override
  public void beforeTest() {
    announced.removeIf(container -> !container.isRunning());
    positions.await(
        Stream.concat(all(), announced.stream())
            .<MessageListenerContainer>flatMap(
                each ->
                    each instanceof ConcurrentMessageListenerContainer<?, ?> several
                        ? several.getContainers().stream()
                        : Stream.of(each))
            .distinct()
            .filter(each -> each.isRunning() && uses(address, configOf(each)))
            .toList());
  }

  /** An error can stop or pause a container, and a test can too. */
  boolean anyHasStopped() {
    return all()
        .anyMatch(
            each ->
                each.isAutoStartup()
                    && (!each.isRunning() || !each.isInExpectedState() || each.isPauseRequested()));
  }

  private Stream<MessageListenerContainer> all() {
    return Stream.concat(
            beans
                .getBeansOfType(KafkaListenerEndpointRegistry.class, false, false)
                .values()
                .stream()
                .flatMap(registry -> registry.getListenerContainers().stream()),
            beans.getBeansOfType(MessageListenerContainer.class, false, false).values().stream())
        .filter(AbstractMessageListenerContainer.class::isInstance)
        .distinct();
  }

  private void shortenTimers(MessageListenerContainer container) {
    Map<Object, Object> own = configOf(container);
    if (!uses(address, own)) {
      return;
    }
    Map<String, String> timers = new HashMap<>(Map.of("auto.commit.interval.ms", SHORT_MILLIS));
    // Under the consumer protocol the broker sets the interval, and the client refuses one.
    if (!"consumer".equalsIgnoreCase(String.valueOf(own.get("group.protocol")))) {
      timers.put("heartbeat.interval.ms", SHORT_MILLIS);
    }

    timers.keySet().removeAll(own.keySet());
    // A copy, because containers of one factory may share theirs.
    Properties properties = new Properties();
    properties.putAll(entriesOf(container.getContainerProperties().getKafkaConsumerProperties()));
    properties.putAll(timers);
    container.getContainerProperties().setKafkaConsumerProperties(properties);
  }

  static boolean uses(String address, Map<Object, Object> config) {
    return String.valueOf(config.get("bootstrap.servers")).contains(address.split(",")[0]);
  }

  private static Map<Object, Object> configOf(MessageListenerContainer container) {
    try {
      Map<Object, Object> config =
          new HashMap<>(
              ((ConsumerFactory<?, ?>)
                      Objects.requireNonNull(
                          ReflectionTestUtils.getField(container, "consumerFactory")))
                  .getConfigurationProperties());
      config.putAll(entriesOf(container.getContainerProperties().getKafkaConsumerProperties()));
      return config;
    } catch (UnsupportedOperationException keepsItsConfigToItself) {
      return Map.of();
    }
  }

  private static Map<Object, Object> entriesOf(Properties properties) {
    Map<Object, Object> entries = new HashMap<>(properties);
    properties
        .stringPropertyNames()
        .forEach(name -> entries.putIfAbsent(name, properties.getProperty(name)));
    return entries;
  }
}
