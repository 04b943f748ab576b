package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.InjectClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Node 0 leads "orders" at the start of each test. */
@Timeout(60)
class LostRecordsTest {
  private static final ProducerRecord<String, String> ORDER = new ProducerRecord<>("orders", "tea");

  @Test
  @EmbeddedBroker(nodes = 2, topics = "orders", config = "unclean.leader.election.enable=true")
  void uncleanElectionTakesBackARecordThatWasRead(
      Broker broker,
      Producer<String, String> producer,
      @InjectClient(config = "auto.offset.reset=none") Consumer<String, String> consumer)
      throws Exception {
    broker.node(1).stop();
    producer.send(ORDER).get();
    consumer.assign(List.of(new TopicPartition("orders", 0)));
    consumer.seekToBeginning(consumer.assignment());
    assertEquals(1, consumer.poll(Duration.ofSeconds(30)).count());

    broker.node(0).stop();
    broker.node(1).start();

    assertThrows(LogTruncationException.class, () -> consumer.poll(Duration.ofSeconds(30)));
    broker.node(0).start();
    assertEquals(List.of(), broker.topic("orders").records());
  }

  @Test
  @EmbeddedBroker(nodes = 2, topics = "orders", config = "min.insync.replicas=2")
  void writeWithOneAckBelowTheMinimumIsLostInACleanElection(
      Broker broker, @InjectClient(config = "acks=1") Producer<String, String> producer)
      throws Exception {
    broker.node(1).stop();
    producer.send(ORDER).get();

    broker.node(0).stop();
    broker.node(1).start();
    broker.node(0).start();

    assertEquals(Map.of(0, 0L), broker.topic("orders").endOffsets());
  }

  @Test
  @EmbeddedBroker(nodes = 2, topics = "orders", config = "min.insync.replicas=2")
  void loweringTheMinimumLeavesNoOtherReplicaEligible(Broker broker, Admin admin) throws Exception {
    broker.node(1).stop();
    var lower =
        new AlterConfigOp(new ConfigEntry("min.insync.replicas", "1"), AlterConfigOp.OpType.SET);
    admin
        .incrementalAlterConfigs(
            Map.of(new ConfigResource(ConfigResource.Type.TOPIC, "orders"), List.of(lower)))
        .all()
        .get();

    broker.node(0).stop();
    broker.node(1).start();

    assertThrows(IllegalStateException.class, () -> broker.topic("orders").leader(0));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  @EmbeddedBroker(nodes = 3, topics = "orders", config = "min.insync.replicas=2")
  void writeWithAllAcksSurvivesAnyOneCrash(
      int node, Broker broker, Producer<String, String> producer) throws Exception {
    producer.send(ORDER).get();
    var underWay = producer.send(ORDER);

    broker.node(node).crash();
    broker.clock().advance(Duration.ofSeconds(9));

    underWay.get();
    assertEquals(2, broker.topic("orders").records().size());
  }
}
