package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartUpChecksTest {
  private static final String SERVER_PROPERTIES =
      """
      process.roles=broker,controller
      node.id=7
      controller.quorum.bootstrap.servers=kafka-1.invalid:9093
      listeners=INTERNAL://:0,CONTROLLER://:9093
      inter.broker.listener.name=INTERNAL
      controller.listener.names=CONTROLLER
      listener.security.protocol.map=CONTROLLER:PLAINTEXT,INTERNAL:PLAINTEXT
      listener.name.internal.ssl.keystore.password=secret
      listener.name.internal.scram-sha-512.sasl.jaas.config=com.example.Login required;
      metric.reporters=com.example.Absent
      super.users=User:admin
      zookeeper.connect=zookeeper.invalid:2181
      num.io.threads=8
      log.dirs=/var/lib/kafka
      log.retention.hours=72
      min.insync.replicas=2
      offsets.topic.replication.factor=3
      transaction.state.log.replication.factor=3
      transaction.state.log.min.isr=2
      group.consumer.min.heartbeat.interval.ms=5000
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      num.partition | 3 | "num.partition". The nearest valid name is "num.partitions"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE | true | nearest valid name is "auto.create.topics.enable"
      listener.name.a.ssl.keystor.type | JKS | "listener.name.a.ssl.keystore.type"
      num.partitions | many | many for configuration num.partitions: Not a number of type INT
      num.partitions | 0 | num.partitions
      auto.create.topics.enable | yes | either true or false
      log.cleanup.policy | keep | one of: compact, delete
      log.roll.ms | 0 | log.roll.ms must be greater
      group.consumer.assignors | '' | must not be empty
      listener.name.a.max.connections | -1 | must be at least 0
      group.consumer.session.timeout.ms | 90000 | see group.consumer.max.session.timeout.ms
      group.consumer.heartbeat.interval.ms | 15001 | see group.consumer.max.heartbeat.interval.ms
      group.max.session.timeout.ms | 0 | group.min.session.timeout.ms
      """)
  void badBrokerConfigFailsTheStart(String name, String value, String explanation) {
    Broker.Builder builder = Broker.builder().config(name, value);
    assertThatIllegalArgumentException()
        .isThrownBy(builder::start)
        .withMessageContaining(explanation);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      cleanup.polcy | compact | The nearest valid name is "cleanup.policy"
      log.retention.hours | 1 | It is a broker config, which a topic calls "retention.ms"
      retention.ms | -5 | retention.ms: Value must be at least -1
      """)
  void badTopicConfigFailsTheStart(String name, String value, String explanation) {
    Broker.Builder builder = Broker.builder().topic("orders", 1, Map.of(name, value));
    assertThatIllegalArgumentException()
        .isThrownBy(builder::start)
        .withMessageContainingAll("\"orders\"", explanation);
  }

  @Test
  void collidingTopicsFailTheStart() {
    Broker.Builder builder = Broker.builder().topic("a.b", 1).topic("a_b", 1);
    assertThatIllegalArgumentException()
        .isThrownBy(builder::start)
        .withMessageContaining("\"a.b\" and \"a_b\" collide");
  }

  @Test
  void pastedServerPropertiesDoNoHarm() throws Exception {
    Broker.Builder builder = Broker.builder().topic("orders", 1);
    SERVER_PROPERTIES
        .lines()
        .map(line -> line.split("=", 2))
        .forEach(pair -> builder.config(pair[0], pair[1]));
    try (Broker broker = builder.start();
        Admin admin = Clients.admin(broker);
        var producer = Clients.producer(broker, "transactional.id", "till");
        var consumer = Clients.consumer(broker, "group.id", "billing")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", "tea"));
      producer.commitTransaction();
      consumer.subscribe(List.of("orders"));
      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
      consumer.commitSync();

      Config node = describe(admin, ConfigResource.Type.BROKER, "0");
      assertThat(node.get("node.id").value()).isEqualTo("0");
      assertThat(node.get("listeners").value())
          .isEqualTo("INTERNAL://127.0.0.1:" + broker.listener("INTERNAL").boundPort(0));
      assertThat(node.get("listener.name.internal.ssl.keystore.password").isSensitive()).isTrue();
      assertThat(node.toString()).doesNotContain("=secret", "com.example.Login");
      assertThat(describe(admin, ConfigResource.Type.TOPIC, "orders").get("retention.ms").value())
          .isEqualTo("259200000");
    }
  }

  private static Config describe(Admin admin, ConfigResource.Type type, String name)
      throws Exception {
    ConfigResource resource = new ConfigResource(type, name);
    return admin.describeConfigs(List.of(resource)).all().get().get(resource);
  }
}
