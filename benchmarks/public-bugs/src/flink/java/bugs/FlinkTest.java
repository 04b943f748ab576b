package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

@EmbeddedBroker(topics = {"orders", "invoices"})
class FlinkTest {
  @FaultTest
  void copiesAtLeastOnce(Broker broker) {
    for (int number = 0; number < 4; number++) {
      broker.topic("orders").send(null, "order-" + number);
    }
    try (var app =
        broker.application(address -> start((String) address.get("bootstrap.servers")))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  private static AutoCloseable start(String address) {
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(1);
    flink.enableCheckpointing(10_000);
    flink
        .fromSource(
            KafkaSource.<String>builder()
                .setBootstrapServers(address)
                .setTopics("orders")
                .setGroupId(Shop.GROUP)
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build(),
            WatermarkStrategy.noWatermarks(),
            "orders")
        .sinkTo(
            KafkaSink.<String>builder()
                .setBootstrapServers(address)
                .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
                .setRecordSerializer(
                    KafkaRecordSerializationSchema.builder()
                        .setTopic("invoices")
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .build());
    try {
      JobClient job = flink.executeAsync();
      return () -> job.cancel().get();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
