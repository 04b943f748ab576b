package dev.embeddedbroker.quarkus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.BrokerClosedException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigBuilder;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The tests call the adapter in Quarkus's place. Its example runs a real application. */
class BrokerResourceTest {
  private final BrokerResource resource = new BrokerResource();
  private Map<String, String> properties;
  private Broker broker;

  @EmbeddedBroker(topics = "orders", partitions = 3, users = "ann=secret")
  private static final class Declared {}

  @BeforeEach
  void start() {
    ConfigProviderResolver.setInstance(new OneProperty());
    resource.init(Declared.class.getAnnotation(EmbeddedBroker.class));
    properties = resource.start();
    resource.inject(this);
  }

  @AfterEach
  void stop() {
    resource.stop();
  }

  @Test
  void applicationGetsTheBrokerAsDeclared() {
    assertThat(properties)
        .containsEntry("kafka.bootstrap.servers", broker.bootstrapServers())
        .containsEntry("kafka-streams.bootstrap.servers", broker.bootstrapServers())
        .containsEntry("audit.bootstrap.servers", broker.bootstrapServers())
        .containsEntry("kafka.security.protocol", "SASL_PLAINTEXT");
    assertThat(broker.topic("orders").partitionCount()).isEqualTo(3);
  }

  @Test
  void stoppingChecksAndClosesTheBroker() {
    broker.faults().loseNextAcknowledgement();
    assertThatThrownBy(resource::stop).hasMessageContaining("never hit");
    assertThatThrownBy(broker::requests).isInstanceOf(BrokerClosedException.class);
    assertThat(BrokerResource.RUNNING).hasNullValue();
  }

  private static final class OneProperty extends ConfigProviderResolver {
    @Override
    public Config getConfig() {
      return (Config)
          Proxy.newProxyInstance(
              Config.class.getClassLoader(),
              new Class<?>[] {Config.class},
              (proxy, getPropertyNames, none) -> List.of("audit.bootstrap.servers"));
    }

    @Override
    public Config getConfig(ClassLoader loader) {
      return getConfig();
    }

    @Override
    public ConfigBuilder getBuilder() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void registerConfig(Config config, ClassLoader loader) {}

    @Override
    public void releaseConfig(Config config) {}
  }
}
