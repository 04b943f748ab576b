package dev.embeddedbroker.compat.scenario;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Gives each scenario about groups a scene of its own. The floors are lowered because a real Kafka
 * has no clock to move past a session.
 */
@EmbeddedBroker(
    config = {
      "group.min.session.timeout.ms=1",
      "group.consumer.min.session.timeout.ms=1",
      "group.consumer.min.heartbeat.interval.ms=1"
    })
abstract class GroupScenarioBase {
  Scene scene;

  @BeforeEach
  void openScene(Broker broker) {
    scene = new Scene(broker);
  }

  @AfterEach
  void closeScene() throws Exception {
    scene.close();
  }

  /** Sends records to each partition. The third on partition 1 has the value "1:2". */
  List<String> fill(String topic, int partitions, int recordsEach) {
    List<String> values = new ArrayList<>();
    try (var producer = scene.producer("linger.ms", 60_000)) {
      List<Future<RecordMetadata>> sent = new ArrayList<>();
      for (int partition = 0; partition < partitions; partition++) {
        for (int index = 0; index < recordsEach; index++) {
          values.add(partition + ":" + index);
          sent.add(
              producer.send(new ProducerRecord<>(topic, partition, null, partition + ":" + index)));
        }
      }
      producer.flush();
      sent.forEach(Scene::get);
    }
    return values;
  }

  void growTo(String topic, int partitions) {
    Scene.get(
        scene.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
  }
}
