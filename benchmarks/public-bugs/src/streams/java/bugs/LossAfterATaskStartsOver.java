package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.junit.jupiter.api.Test;

/**
 * Fails on release 4.4.0, and also runs on real Kafka. A search met it as "second-instance before
 * commit:billing#1, then cut-off:121s after end-transaction#1". When a transaction's commit times
 * out, a task starts over, notes that it must seek back, and asks for a rebalance. If that ends
 * within one poll, the task is replaced by one without the note, which skips the records that had
 * been fetched. We found no public report.
 */
@EmbeddedBroker(topics = {"orders", "invoices"})
class LossAfterATaskStartsOver {
  private final AtomicBoolean timedOut = new AtomicBoolean();

  @Test
  void readsAgainWhatItHadFetched(Broker broker) {
    Shop.order(broker, 0, 4);
    StreamsBuilder builder = new StreamsBuilder();
    // Slower than the commit interval, so that records are waiting at the first commit.
    builder.stream("orders").peek((key, order) -> Shop.work(200)).to("invoices");
    Properties config = new Properties();
    config.putAll(broker.streamsConfig(Shop.GROUP));
    config.put("default.key.serde", Serdes.StringSerde.class);
    config.put("default.value.serde", Serdes.StringSerde.class);
    config.put("processing.guarantee", "exactly_once_v2");
    // Lets the rebalance end within one poll on a busy machine too.
    config.put("poll.ms", 1000);
    try (KafkaStreams streams = new KafkaStreams(builder.build(), config, new Clients())) {
      streams.start();
      broker.topic("invoices").awaitRecords(1);
      // Its commit passes over the skipped records, so that no restart brings them back.
      Shop.order(broker, 4, 5);
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }

  /** The first commit times out, and the next call completes it, as after a short cut-off. */
  private final class Clients extends DefaultKafkaClientSupplier {
    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
      return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
        @Override
        public void commitTransaction() {
          if (!timedOut.getAndSet(true)) {
            throw new TimeoutException("No answer to EndTxn");
          }
          super.commitTransaction();
        }
      };
    }
  }
}
