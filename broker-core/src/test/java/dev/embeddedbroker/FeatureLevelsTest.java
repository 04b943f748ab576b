package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FeatureUpdate;
import org.apache.kafka.clients.admin.UpdateFeaturesOptions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class FeatureLevelsTest {
  @Test
  void downgradeGivesNewProducersTheOlderTransactionProtocol() throws Exception {
    try (Broker broker = Broker.builder().topic("orders", 1).start();
        Admin admin = Clients.admin(broker)) {
      var downgrade =
          Map.of(
              "transaction.version",
              new FeatureUpdate((short) 1, FeatureUpdate.UpgradeType.SAFE_DOWNGRADE));
      admin.updateFeatures(downgrade, new UpdateFeaturesOptions().validateOnly(true)).all().get();
      assertThat(addsPartitionsItself(broker)).isFalse();

      admin.updateFeatures(downgrade, new UpdateFeaturesOptions()).all().get();
      assertThat(addsPartitionsItself(broker)).isTrue();
    }
  }

  private static boolean addsPartitionsItself(Broker broker) {
    try (var producer = Clients.producer(broker, "transactional.id", "till")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", "tea"));
      producer.commitTransaction();
    }
    return broker.requests().stream()
        .anyMatch(request -> request.api() == Api.ADD_PARTITIONS_TO_TXN);
  }
}
