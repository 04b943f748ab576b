package dev.embeddedbroker.kit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;

/**
 * A test's broker, and clients of it that are closed when the test ends. The adapters give one to
 * each test. In a framework that has no adapter, use {@link #run}.
 *
 * <p>Each client takes configs of the form {@code name=value}. A producer does not linger, and a
 * consumer has a group of its own and starts at the earliest record. This interface is not for
 * users to implement.
 */
public interface TestBroker {
  /**
   * Runs a test with a broker of its own, on the target that {@code embeddedbroker.target} names.
   * It then closes the clients and verifies the broker. A failure carries the broker's report.
   */
  static <E extends Throwable> void run(Broker.Builder declaration, Body<E> test) throws E {
    InlineRuns.run(declaration, test);
  }

  /**
   * Runs a fault search: the test runs clean, and then again for each fault that could strike its
   * application, each time with a new broker. It prints what it tried.
   */
  static <E extends Throwable> void search(Broker.Builder declaration, Body<E> test) throws E {
    InlineRuns.search(declaration, "", test);
  }

  /** Runs a test with the faults of a schedule that a search has printed. */
  static <E extends Throwable> void replay(
      String schedule, Broker.Builder declaration, Body<E> test) throws E {
    InlineRuns.search(declaration, Schedule.parse(schedule).toString(), test);
  }

  /** Returns the broker. */
  Broker broker();

  /** Returns a new admin client. */
  Admin admin(String... config);

  /**
   * Returns a new producer, with Kafka's serializers for the types unless the config names others.
   */
  <K, V> Producer<K, V> producer(Class<K> keyType, Class<V> valueType, String... config);

  /**
   * Returns a new consumer, with Kafka's deserializers for the types unless the config names
   * others.
   */
  <K, V> Consumer<K, V> consumer(Class<K> keyType, Class<V> valueType, String... config);

  /** The code of a test. */
  interface Body<E extends Throwable> {
    /** Runs the test. */
    void run(TestBroker kafka) throws E;
  }
}
