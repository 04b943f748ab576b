package dev.embeddedbroker.compat.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.InjectClient;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** The Testcontainers target keeps a container while it can clean it. Needs Docker. */
@EmbeddedBroker(topics = "orders", config = "num.partitions=4")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ContainerReuseCheck {
  private String address;

  @Test
  @Order(1)
  void leavesTopicsAndGroupBehind(
      Broker broker,
      Admin admin,
      Producer<String, String> producer,
      @InjectClient(config = "group.id=billing") Consumer<String, String> consumer)
      throws Exception {
    address = broker.bootstrapServers();
    producer.send(new ProducerRecord<>("orders", "tea")).get();
    producer.send(new ProducerRecord<>("undeclared", "tea")).get();
    consumer.commitSync(Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(1)));

    assertThat(broker.topic("undeclared").partitionCount()).isEqualTo(4);
    assertThat(admin.describeCluster().nodes().get())
        .extracting(node -> node.id())
        .containsExactly(0);
  }

  @Test
  @Order(2)
  void getsTheSameContainerWithoutThemAndLeavesQuota(Broker broker, Admin admin) throws Exception {
    assertThat(broker.bootstrapServers()).isEqualTo(address);
    assertThat(admin.listTopics().names().get()).containsExactly("orders");
    assertThat(broker.topic("orders").records()).isEmpty();
    assertThat(broker.group("billing").exists()).isFalse();

    var entity = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, "slow"));
    admin
        .alterClientQuotas(
            List.of(
                new ClientQuotaAlteration(
                    entity, List.of(new ClientQuotaAlteration.Op("producer_byte_rate", 1024.0)))))
        .all()
        .get();
    await()
        .until(
            () -> !admin.describeClientQuotas(ClientQuotaFilter.all()).entities().get().isEmpty());
  }

  @Test
  @Order(3)
  void getsContainerWithoutTheQuota(Admin admin) throws Exception {
    assertThat(admin.describeClientQuotas(ClientQuotaFilter.all()).entities().get()).isEmpty();
  }
}
