package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A time-out that a default Kafka refuses from a client is refused here. */
class KafkaFloorsTest {
  @Test
  void classicSessionBelowKafkasFloorIsRefused() {
    try (Broker broker = Broker.builder().topic("t", 1).start()) {
      assertThatThrownBy(() -> consumeWithSession(broker, 3_000))
          .isInstanceOf(InvalidSessionTimeoutException.class);
      assertThat(consumeWithSession(broker, 6_000)).contains("tea");
    }
  }

  @Test
  void declaredFloorAllowsAShorterSession() {
    try (Broker broker =
        Broker.builder().topic("t", 1).config("group.min.session.timeout.ms", 3_000).start()) {
      assertThat(consumeWithSession(broker, 3_000)).contains("tea");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "consumer.session.timeout.ms, 45000",
    "share.session.timeout.ms, 45000",
    "streams.session.timeout.ms, 45000",
    "consumer.heartbeat.interval.ms, 5000",
    "share.heartbeat.interval.ms, 5000",
    "streams.heartbeat.interval.ms, 5000"
  })
  void groupConfigBelowKafkasFloorIsRefused(String name, int floor) throws Exception {
    // The test's own shorter default for all groups does not lower the floor for its application.
    try (Broker broker = Broker.builder().config("group." + name, 1_000).start();
        Admin admin = Clients.admin(broker)) {
      assertThatThrownBy(() -> set(admin, ConfigResource.Type.GROUP, "g", name, floor - 1))
          .cause()
          .isInstanceOf(InvalidConfigurationException.class)
          .hasMessageContaining("in the range " + floor);
      set(admin, ConfigResource.Type.GROUP, "g", name, floor);
      set(admin, ConfigResource.Type.BROKER, "", "message.max.bytes", 1_000);
    }
  }

  private static List<String> consumeWithSession(Broker broker, int millis) {
    Clients.send(broker, "t", "tea");
    try (var consumer = Clients.consumer(broker, "group.id", "g", "session.timeout.ms", millis)) {
      consumer.subscribe(List.of("t"));
      return Clients.poll(consumer, 1);
    }
  }

  private static void set(
      Admin admin, ConfigResource.Type type, String resource, String name, int value)
      throws Exception {
    var change =
        new AlterConfigOp(new ConfigEntry(name, Integer.toString(value)), AlterConfigOp.OpType.SET);
    admin
        .incrementalAlterConfigs(Map.of(new ConfigResource(type, resource), List.of(change)))
        .all()
        .get();
  }
}
