package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.config.ClientTimers;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.test.util.ReflectionTestUtils;

/**
 * Shortens the timers that a context's listeners leave at Kafka's defaults. It acts just before
 * they start, since only then is each one's protocol known.
 */
final class ListenerContainers implements SmartLifecycle {

  private final ListableBeanFactory beans;
  private final Broker broker;
  private volatile boolean running;

  ListenerContainers(ListableBeanFactory beans, Broker broker) {
    this.beans = beans;
    this.broker = broker;
  }

  @Override
  public void start() {
    running = true;
    if (ClientTimers.areIn(broker.clientConfig())) {
      all().forEach(this::shortenTimers);
    }
  }

  @Override
  public void stop() {
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }

  /** Returns once each running listener knows where it starts. */
  void awaitAssigned() {
    all()
        .filter(
            each ->
                each.isRunning()
                    && each.getGroupId() != null
                    && each.getContainerProperties().getTopicPartitions() == null
                    && usesTheBroker(configOf(each)))
        .collect(
            Collectors.groupingBy(
                each -> String.valueOf(each.getGroupId()),
                Collectors.summingInt(
                    each ->
                        each instanceof ConcurrentMessageListenerContainer<?, ?> several
                            ? several.getConcurrency()
                            : 1)))
        .forEach((group, members) -> broker.group(group).awaitStable(members));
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
    if (!usesTheBroker(own)) {
      return;
    }
    Map<String, String> timers =
        new HashMap<>(Map.of(ClientTimers.AUTO_COMMIT, ClientTimers.MILLIS));
    // Under the consumer protocol the broker sets the interval, and the client refuses one.
    if (!"consumer".equalsIgnoreCase(String.valueOf(own.get("group.protocol")))) {
      timers.put("heartbeat.interval.ms", ClientTimers.MILLIS);
    }

    timers.keySet().removeAll(own.keySet());
    // A copy, because containers of one factory may share theirs.
    Properties properties = new Properties();
    properties.putAll(entriesOf(container.getContainerProperties().getKafkaConsumerProperties()));
    properties.putAll(timers);
    container.getContainerProperties().setKafkaConsumerProperties(properties);
  }

  private boolean usesTheBroker(Map<Object, Object> config) {
    return String.valueOf(config.get("bootstrap.servers"))
        .contains(broker.bootstrapServers().split(",")[0]);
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
