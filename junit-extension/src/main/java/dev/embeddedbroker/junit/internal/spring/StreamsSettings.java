package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;

/**
 * Gives each Kafka Streams application of a context what {@link Broker#streamsConfig} gives, except
 * for a setting that the test itself makes.
 */
record StreamsSettings(Broker broker, ConfigurableEnvironment environment)
    implements BeanPostProcessor {
  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof StreamsBuilderFactoryBean factory
        && factory.getStreamsConfiguration() != null) {
      Properties config = new Properties();
      config.putAll(factory.getStreamsConfiguration());
      Map<String, Object> ours = broker.streamsConfig(name);
      TestProperties test = new TestProperties(environment);
      for (String setting : List.of("state.dir", "commit.interval.ms")) {
        if (!test.setsAnyEndingIn("streams", setting)) {
          config.put(setting, ours.get(setting));
        }
      }
      factory.setStreamsConfiguration(config);
    }
    return bean;
  }
}
