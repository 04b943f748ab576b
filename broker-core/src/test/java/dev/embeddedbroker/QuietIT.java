package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The shaded jar writes nothing on a passing test unless asked, and its libraries never do. */
class QuietIT {
  private static final String[] EVERY_LOG_BUT_THE_CLIENTS = {
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace",
    "-Dorg.slf4j.simpleLogger.log.org.apache.kafka=off"
  };
  private static final String[] ALL_THAT_IS_NOT_OUR_DETAIL = {
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace",
    "-Dorg.slf4j.simpleLogger.log.org.apache.kafka=off",
    "-Dorg.slf4j.simpleLogger.log.dev.embeddedbroker=info"
  };
  private static final String SHADED_JAR_FIRST =
      System.getProperty("library.jar")
          + File.pathSeparator
          + System.getProperty("java.class.path");

  @Test
  void passingTestPrintsNothing() {
    assertThat(ChildJvm.runOn(SHADED_JAR_FIRST, Passing.class, ALL_THAT_IS_NOT_OUR_DETAIL))
        .isEmpty();
  }

  @Test
  void lowLevelShowsGroupsAndRequests() {
    assertThat(ChildJvm.runOn(SHADED_JAR_FIRST, Passing.class, EVERY_LOG_BUT_THE_CLIENTS).lines())
        .allMatch(line -> line.matches(".* (DEBUG|TRACE) dev.embeddedbroker - .*"))
        .anyMatch(line -> line.contains("DEBUG dev.embeddedbroker - Group \"classic\" is Stable"))
        .anyMatch(line -> line.contains("TRACE dev.embeddedbroker - PRODUCE"));
  }

  @Test
  void limitThatIsReachedIsLoggedOnce() {
    assertThat(
            ChildJvm.runOn(SHADED_JAR_FIRST, OverALimit.class, ALL_THAT_IS_NOT_OUR_DETAIL).lines())
        .singleElement()
        .asString()
        .contains("WARN dev.embeddedbroker", "max.connections is 0");
  }

  static final class Passing {
    public static void main(String[] args) {
      try (Broker broker = Broker.builder().topic("t", 2).start()) {
        Clients.send(broker, "t", "tea");
        for (String protocol : List.of("classic", "consumer")) {
          try (var consumer =
              Clients.consumer(broker, "group.id", protocol, "group.protocol", protocol)) {
            consumer.subscribe(List.of("t"));
            Clients.poll(consumer, 1);
            consumer.commitSync();
          }
        }
      }
    }
  }

  static final class OverALimit {
    public static void main(String[] args) {
      try (Broker broker = Broker.builder().config("max.connections", 0).start()) {
        for (int i = 0; i < 2; i++) {
          try (RawClient client = new RawClient(broker)) {
            assertThat(client.isServed()).isFalse();
          }
        }
      }
    }
  }
}
