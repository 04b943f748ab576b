package dev.embeddedbroker.internal.hooks;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the code that runs tests needs of a broker. Every target's broker has it. */
public interface TestHooks {
  static TestHooks of(Broker broker) {
    return (TestHooks) broker;
  }

  IdleHooks idle();

  /** As {@link Broker#clientConfig()} without the short timers, for a client that keeps its own. */
  Map<String, Object> connectionConfig();

  Map<String, Object> connectionConfig(String user);

  /**
   * What {@link Broker#clientConfig()} adds to save waiting. Empty if clients keep their timers.
   */
  Map<String, Object> shortTimers();

  Optional<RegistryHost> registry();

  /** The names of the topics that a test may have written to. */
  List<String> topicNames();

  /** As {@code topic(name).records()}, but the test does not count as their reader. */
  List<StoredRecord> peek(String topic);

  /** Stores each fixture in the topic that it is listed under. */
  void load(List<Map.Entry<String, Fixture>> records);
}
