package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.impl.NoStackTraceThrowable;
import io.vertx.kafka.client.common.KafkaClientOptions;
import io.vertx.kafka.client.common.TopicPartition;
import io.vertx.kafka.client.consumer.KafkaConsumer;
import io.vertx.kafka.client.consumer.KafkaConsumerRecord;
import io.vertx.kafka.client.consumer.OffsetAndMetadata;
import io.vertx.kafka.client.producer.KafkaProducer;
import io.vertx.kafka.client.producer.KafkaProducerRecord;
import java.util.Map;
import java.util.function.Supplier;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class VertxTest {
  @FaultTest
  void billsOneOrderAtATime(Broker broker) {
    Shop.order(broker, 0, 12);
    try (var app = broker.application(address -> start(address, VertxTest::bill))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  /** A look-up may fail with Kafka's time-out, but not with an earlier one of Vert.x's own. */
  @FaultTest
  void choosesThePartition(Broker broker) {
    Shop.order(broker, 0, 12);
    Restarts restarts = new Restarts();
    Billing billing =
        (producer, order) -> billByPartition(producer, order).onFailure(restarts::add);
    try (var app = broker.application(address -> start(address, billing))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
    restarts.assertNoneFor(NoStackTraceThrowable.class);
  }

  private interface Billing {
    Future<Void> bill(
        KafkaProducer<String, String> producer, KafkaConsumerRecord<String, String> order);
  }

  private static Future<Void> bill(
      KafkaProducer<String, String> producer, KafkaConsumerRecord<String, String> order) {
    return producer.write(KafkaProducerRecord.create("invoices", order.key(), "bill"));
  }

  private static Future<Void> billByPartition(
      KafkaProducer<String, String> producer, KafkaConsumerRecord<String, String> order) {
    return producer
        .partitionsFor("invoices")
        .map(partitions -> order.partition() % partitions.size())
        .compose(
            partition ->
                producer.write(
                    KafkaProducerRecord.create("invoices", order.key(), "bill", partition)));
  }

  private static AutoCloseable start(Map<String, Object> address, Billing billing) {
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
            untilDone(vertx, () -> billing.bill(producer, order))
                .compose(
                    billed ->
                        consumer.commit(
                            Map.of(
                                new TopicPartition(order.topic(), order.partition()),
                                new OffsetAndMetadata(order.offset() + 1, ""))))
                .onComplete(committed -> consumer.fetch(1)));
    consumer.pause().fetch(1).subscribe("orders");
    return () -> {
      consumer
          .close()
          .eventually(() -> producer.close())
          .toCompletionStage()
          .toCompletableFuture()
          .join();
      vertx.close().toCompletionStage().toCompletableFuture().join();
    };
  }

  private static Future<Void> untilDone(Vertx vertx, Supplier<Future<Void>> attempt) {
    return attempt
        .get()
        .recover(failure -> vertx.timer(1000).compose(later -> untilDone(vertx, attempt)));
  }
}
