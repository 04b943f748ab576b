package dev.embeddedbroker.compat.benchmark;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** What a small test does, step by step, with clients on their default settings. */
final class TestCycle {
  /** On either broker, this step waits out the consumer's own {@code fetch.max.wait.ms}. */
  static final String CONSUMER_CLOSE = "close the consumer";

  private static final int RECORDS = 10;

  private TestCycle() {}

  static Readings with(Contender contender) throws Exception {
    Readings laps = new Readings();
    Contender.Started broker = contender.start(1);
    laps.lap("start the broker");
    ClientWork.work(broker.bootstrapServers(), laps);
    broker.stop();
    return laps.lap("stop the broker").total();
  }

  /** The CPU time that the clients take on the test's own thread, which no broker can save. */
  static Readings cpuOfItsThread(Contender contender) throws Exception {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    Contender.Started broker = contender.start(1);
    long before = threads.getCurrentThreadCpuTime();
    against(broker.bootstrapServers());
    long used = threads.getCurrentThreadCpuTime() - before;
    broker.stop();
    return new Readings().add("cpu", used / 1e6);
  }

  /** The clients' work alone. The topic must be empty. */
  static Readings against(String address) {
    Readings laps = new Readings();
    ClientWork.work(address, laps);
    return laps.total();
  }

  /** A class apart, so that no class of Kafka's is loaded before the first lap begins. */
  private static final class ClientWork {
    static void work(String address, Readings laps) {
      Producer<String, String> producer =
          new KafkaProducer<>(
              Map.of("bootstrap.servers", address), new StringSerializer(), new StringSerializer());
      laps.lap("create a producer");
      for (int index = 0; index < RECORDS; index++) {
        producer.send(new ProducerRecord<>(Contender.TOPIC, Integer.toString(index), "tea"));
      }
      producer.flush();
      laps.lap("send 10 records");
      Consumer<String, String> consumer =
          new KafkaConsumer<>(
              Map.of(
                  "bootstrap.servers",
                  address,
                  "group.id",
                  "billing",
                  "auto.offset.reset",
                  "earliest"),
              new StringDeserializer(),
              new StringDeserializer());
      laps.lap("create a consumer");
      consumer.subscribe(List.of(Contender.TOPIC));
      for (int read = 0; read < RECORDS; ) {
        int count = consumer.poll(Duration.ofMinutes(1)).count();
        if (count == 0) {
          throw new IllegalStateException("The consumer got only " + read + " records");
        }
        read += count;
      }
      laps.lap("join and read");
      consumer.commitSync();
      laps.lap("commit");
      producer.close();
      laps.lap("close the producer");
      consumer.close();
      laps.lap(CONSUMER_CLOSE);
    }
  }
}
