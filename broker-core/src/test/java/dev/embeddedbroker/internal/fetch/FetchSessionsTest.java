package dev.embeddedbroker.internal.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.time.ManualTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.FetchRequestData;
import org.junit.jupiter.api.Test;

class FetchSessionsTest {
  private final ManualTime time = new ManualTime();
  private final FetchSessions sessions =
      new FetchSessions(
          new Configs(Map.of("max.incremental.fetch.session.cache.slots", "1"), 1, false).broker(),
          time);

  @Test
  void fullCacheServesWithoutASessionUntilOneIsIdle() {
    int first = open(1);
    time.brokerTime().advance(86_400_000);
    time.pass(120_000);
    assertThat(open(5)).isZero();
    time.pass(1);
    assertThat(open(1)).isNotZero();
    assertThat(sessions.find(first)).isNull();
  }

  @Test
  void busySessionGivesWayOnlyToALargerOne() {
    int first = open(2);
    time.pass(120_001);
    sessions.apply(new FetchRequestData().setSessionId(first).setSessionEpoch(1), false);
    assertThat(open(2)).isZero();
    assertThat(open(3)).isNotZero();
    assertThat(sessions.find(first)).isNull();
  }

  private int open(int partitions) {
    var topic = new FetchRequestData.FetchTopic().setTopic("t");
    IntStream.range(0, partitions)
        .forEach(
            index ->
                topic.partitions().add(new FetchRequestData.FetchPartition().setPartition(index)));
    return sessions.apply(
            new FetchRequestData().setSessionEpoch(0).setTopics(List.of(topic)), false)
        .id;
  }
}
