package dev.embeddedbroker.junit.simulated;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** An application at Kafka's default timers, which does some work on each record of "in". */
final class Relay implements AutoCloseable {
  interface Work {
    /** Takes what sends the record on to "out". */
    void on(Runnable send) throws Exception;
  }

  private final KafkaConsumer<String, String> consumer;
  private final KafkaProducer<String, String> producer;
  private final Thread thread;

  Relay(String address, Work work) {
    this(Map.of("bootstrap.servers", address), work);
  }

  Relay(Map<String, Object> config, Work work) {
    Map<String, Object> reading = new HashMap<>(config);
    reading.putAll(Map.of("group.id", "relay", "auto.offset.reset", "earliest"));
    consumer = new KafkaConsumer<>(reading, new StringDeserializer(), new StringDeserializer());
    producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
    thread = new Thread(() -> run(work), "relay");
    thread.start();
  }

  @Override
  public void close() throws InterruptedException {
    consumer.wakeup();
    thread.join();
    producer.close();
  }

  private void run(Work work) {
    try (consumer) {
      consumer.subscribe(List.of("in"));
      while (true) {
        for (var record : consumer.poll(Duration.ofMillis(100))) {
          work.on(() -> producer.send(new ProducerRecord<>("out", record.key(), record.value())));
        }
      }
    } catch (WakeupException closed) {
      return;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
