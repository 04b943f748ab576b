package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.kafka.client.common.KafkaClientOptions;
import io.vertx.kafka.client.common.TopicPartition;
import io.vertx.kafka.client.consumer.KafkaConsumer;
import io.vertx.kafka.client.consumer.KafkaConsumerRecord;
import io.vertx.kafka.client.consumer.OffsetAndMetadata;
import io.vertx.kafka.client.producer.KafkaProducer;
import io.vertx.kafka.client.producer.KafkaProducerRecord;
import java.util.Map;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class VertxTest {
  @FaultTest
  void billsOneOrderAtATime(Broker broker) {
    Shop.order(broker, 0, 12);
    try (var app = broker.application(VertxTest::start)) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  private static AutoCloseable start(Map<String, Object> address) {
    Vertx vertx = Vertx.vertx();
    KafkaProducer<String, String> producer =
        KafkaProducer.create(
            vertx,
            Map.of("bootstrap.servers", (String) address.get("bootstrap.servers")),
            String.class,
            String.class);
    KafkaConsumer<String, String> consumer =
        KafkaConsumer.create(
            vertx,
            new KafkaClientOptions()
                .setConfig(Shop.consumerConfig(address, "enable.auto.commit", false)));
    consumer.handler(
        order ->
            bill(vertx, producer, order)
                .compose(
                    billed ->
                        consumer.commit(
                            Map.of(
                                new TopicPartition(order.topic(), order.partition()),
                                new OffsetAndMetadata(order.offset() + 1, ""))))
                .onComplete(committed -> consumer.fetch(1)));
    consumer.pause().fetch(1).subscribe("orders");
    return () -> {
      consumer.close().eventually(producer::close).await();
      vertx.close().await();
    };
  }

  private static Future<?> bill(
      Vertx vertx,
      KafkaProducer<String, String> producer,
      KafkaConsumerRecord<String, String> order) {
    return producer
        .write(KafkaProducerRecord.create("invoices", order.key(), "bill"))
        .recover(
            failure -> vertx.timer(1000).compose(later -> bill(vertx, producer, order)).mapEmpty());
  }
}
