package bugs;

import dev.embeddedbroker.Broker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** What the applications share: orders come in, and each gets an invoice. */
public final class Shop implements AutoCloseable {
  public static final String GROUP = "billing";

  public static final Object[] COOPERATIVE = {
    "partition.assignment.strategy", "org.apache.kafka.clients.consumer.CooperativeStickyAssignor"
  };

  private final KafkaProducer<String, String> producer;

  public Shop(Map<String, Object> address) {
    producer = new KafkaProducer<>(producerConfig(address));
  }

  public static Map<String, Object> producerConfig(Map<String, Object> address) {
    Map<String, Object> config = new HashMap<>(address);
    config.put("key.serializer", StringSerializer.class);
    config.put("value.serializer", StringSerializer.class);
    return config;
  }

  /** Takes further names and values in turn. */
  public static Map<String, Object> consumerConfig(Map<String, Object> address, Object... more) {
    Map<String, Object> config = new HashMap<>(address);
    config.put("group.id", GROUP);
    config.put("auto.offset.reset", "earliest");
    config.put("key.deserializer", StringDeserializer.class);
    config.put("value.deserializer", StringDeserializer.class);
    for (int i = 0; i < more.length; i += 2) {
      config.put((String) more[i], more[i + 1]);
    }
    return config;
  }

  public static void order(Broker broker, int from, int until) {
    for (int number = from; number < until; number++) {
      broker.topic("orders").send("order-" + number, "tea");
    }
  }

  /** Stands for a call to a database. */
  public static void work(long millis) {
    new CompletableFuture<Boolean>().completeOnTimeout(true, millis, TimeUnit.MILLISECONDS).join();
  }

  public void bill(ConsumerRecord<String, String> order) {
    bill(order.key());
  }

  public void bill(String order) {
    work(10);
    try {
      producer.send(new ProducerRecord<>("invoices", order, "bill")).get();
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(1));
  }
}
