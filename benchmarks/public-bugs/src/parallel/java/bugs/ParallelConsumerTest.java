package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelStreamProcessor;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class ParallelConsumerTest {
  @RebalanceTest
  void billsInTransactions(Broker broker) {
    Shop.order(broker, 0, 40);
    try (var app = broker.application(ParallelConsumerTest::startInTransactions)) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  @FaultTest
  void billsByKey(Broker broker) {
    Shop.order(broker, 0, 20);
    try (var app =
        broker.application(
            address -> {
              Shop shop = new Shop(address);
              var processor = start(options(address));
              processor.poll(
                  order -> {
                    Shop.work(order.offset() % 3 * 40);
                    shop.bill(order.getSingleConsumerRecord());
                  });
              return () -> {
                processor.close();
                shop.close();
              };
            })) {
      broker.topic("invoices").awaitRecords(1);
      Shop.order(broker, 20, 40);
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  static AutoCloseable startInTransactions(Map<String, Object> address) {
    Map<String, Object> producer = Shop.producerConfig(address);
    producer.put("transactional.id", "billing");
    var processor =
        start(
            options(address)
                .producer(new KafkaProducer<>(producer))
                .commitMode(ParallelConsumerOptions.CommitMode.PERIODIC_TRANSACTIONAL_PRODUCER));
    processor.pollAndProduce(
        order -> {
          Shop.work(30);
          return new ProducerRecord<>("invoices", order.key(), "bill");
        });
    return processor;
  }

  private static ParallelConsumerOptions.ParallelConsumerOptionsBuilder<String, String> options(
      Map<String, Object> address) {
    return ParallelConsumerOptions.<String, String>builder()
        .consumer(new KafkaConsumer<>(Shop.consumerConfig(address, "enable.auto.commit", false)))
        .maxConcurrency(2);
  }

  private static ParallelStreamProcessor<String, String> start(
      ParallelConsumerOptions.ParallelConsumerOptionsBuilder<String, String> options) {
    var processor = ParallelStreamProcessor.createEosStreamProcessor(options.build());
    processor.subscribe(List.of("orders"));
    return processor;
  }
}
