package dev.embeddedbroker;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Real clients of a broker, with string keys and values. */
public final class Clients {
  private Clients() {}

  /** Settings are pairs of name and value. */
  public static Map<String, Object> config(Broker broker, Object... settings) {
    Map<String, Object> config = new HashMap<>(broker.clientConfig());
    for (int i = 0; i < settings.length; i += 2) {
      config.put((String) settings[i], settings[i + 1]);
    }
    return config;
  }

  public static Admin admin(Broker broker, Object... settings) {
    return Admin.create(config(broker, settings));
  }

  public static KafkaProducer<String, String> producer(Broker broker, Object... settings) {
    return new KafkaProducer<>(
        config(broker, settings), new StringSerializer(), new StringSerializer());
  }

  /** It starts at the earliest offset, commits only when told, and notices rebalances quickly. */
  public static KafkaConsumer<String, String> consumer(Broker broker, Object... settings) {
    Map<String, Object> config = config(broker, settings);
    config.putIfAbsent("auto.offset.reset", "earliest");
    config.putIfAbsent("enable.auto.commit", false);
    config.putIfAbsent("fetch.max.wait.ms", 50);
    if (!"consumer".equals(config.get("group.protocol"))) {
      config.putIfAbsent("heartbeat.interval.ms", 50);
    }
    return new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
  }

  /** Sends each value, with no key, and waits for the acknowledgements. */
  public static void send(Broker broker, String topic, String... values) {
    try (var producer = producer(broker)) {
      for (String value : values) {
        producer.send(new ProducerRecord<>(topic, value));
      }
    }
  }

  /** Polls until at least that many records have come, and returns their values. */
  public static List<String> poll(KafkaConsumer<String, String> consumer, int count) {
    List<String> values = new ArrayList<>();
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              consumer.poll(Duration.ofMillis(20)).forEach(record -> values.add(record.value()));
              return values.size() >= count;
            });
    return values;
  }
}
