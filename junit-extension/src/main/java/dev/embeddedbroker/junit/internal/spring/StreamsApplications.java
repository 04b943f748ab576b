package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.streams.StreamsConfig;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import org.springframework.kafka.streams.KafkaStreamsInteractiveQueryService;
import org.springframework.test.util.ReflectionTestUtils;

/** Gives the Kafka Streams applications of a context empty stores for each test. */
final class StreamsApplications implements BeanPostProcessor, SharedBroker.Steps {
  private final Broker broker;
  private final ConfigurableApplicationContext context;
  private final List<StreamsApplication> applications = new CopyOnWriteArrayList<>();

  StreamsApplications(Broker broker, ConfigurableApplicationContext context) {
    this.broker = broker;
    this.context = context;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof StreamsBuilderFactoryBean factory
        && factory.getStreamsConfiguration() != null) {
      Properties config = new Properties();
      config.putAll(factory.getStreamsConfiguration());
      Map<String, Object> ours = broker.streamsConfig(name);
      if (!new TestProperties(context.getEnvironment()).setsAnyEndingIn("streams", "state.dir")) {
        config.put("state.dir", ours.get("state.dir"));
      }
      if (ours.containsKey(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG)) {
        config.putIfAbsent(
            StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
            ours.get(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG));
      }
      factory.setStreamsConfiguration(config);
      StreamsApplication application = new StreamsApplication(broker, factory);
      factory.addListener(application);
      applications.add(application);
    }
    return bean;
  }

  /** Spring 7 stops a cached context that is not in use. This comes before Streams starts again. */
  FirstToStart lifecycle() {
    return new FirstToStart() {
      @Override
      void beforeOthersStart() {
        removeStoppedMembers();
        forgetStoppedInstances();
      }
    };
  }

  void removeStoppedMembers() {
    applications.forEach(StreamsApplication::removeStoppedMembers);
  }

  boolean anyHasStopped() {
    return applications.stream().anyMatch(StreamsApplication::hasStopped);
  }

  @Override
  public void beforeTest() {
    applications.forEach(StreamsApplication::awaitReady);
  }

  /**
   * Only a new instance forgets everything: its stream time too, by which it drops late records.
   */
  @Override
  public void afterReset(Runnable reset) {
    List<StreamsApplication> used =
        applications.stream().filter(StreamsApplication::mayHaveState).toList();
    if (used.isEmpty()) {
      return;
    }
    List<StreamsApplication> stopped = used.stream().filter(StreamsApplication::stop).toList();
    try {
      used.forEach(StreamsApplication::deleteState);
      // An instance writes to its changelogs as it closes.
      reset.run();
    } finally {
      stopped.forEach(StreamsApplication::start);
      forgetStoppedInstances();
    }
  }

  // The service keeps the first instance that it meets.
  private void forgetStoppedInstances() {
    if (!applications.isEmpty()) {
      context
          .getBeansOfType(KafkaStreamsInteractiveQueryService.class, false, false)
          .values()
          .forEach(service -> ReflectionTestUtils.setField(service, "kafkaStreams", null));
    }
  }
}
