package dev.embeddedbroker.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.time.ManualTime;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

class LogCleanerTest {
  private static final long MINUTE = 60_000;
  private static final long DAY = 1_440 * MINUTE;

  private final ManualTime real = new ManualTime();
  private final BrokerTime time = real.brokerTime();
  private final Configs configs = new Configs(Map.of(), 1, false);
  private final Cluster cluster =
      new Cluster(List.of(new ClusterNode(0, "localhost", 1)), configs, time);
  private final LogCleaner cleaner = new LogCleaner(configs.broker(), time);
  private Partition partition;

  LogCleanerTest() {
    cluster.addListener(cleaner);
    time.afterEachJump(cleaner::clockJumped);
  }

  @Test
  void oldTimestampsSurviveForOneCheckInterval() {
    topic();
    append(100, "k", "v");
    real.pass(4 * MINUTE);
    time.advance(MINUTE - 1);
    assertThat(offsets()).containsExactly(0L);

    real.pass(MINUTE);
    assertThat(offsets()).isEmpty();
  }

  @Test
  void hasATimerOnlyWhileThereAreRecords() {
    topic();
    assertThat(time.isScheduled(cleaner)).isFalse();
    append(time.now(), "k", "v");
    assertThat(time.isScheduled(cleaner)).isTrue();
    time.advance(36_500 * DAY);
    assertThat(time.isScheduled(cleaner)).isFalse();
  }

  @Test
  void aJumpPastAShortRetentionNeedsNoGrace() {
    topic("retention.ms", "1000");
    append(time.now(), "k", "v");
    time.advance(1000);
    assertThat(offsets()).containsExactly(0L);
    time.advance(1);
    assertThat(offsets()).isEmpty();
  }

  @Test
  void batchesAgeAlikeWhicheverClockStampedThem() {
    topic();
    time.advance(30 * DAY);
    append(real.wallMillis(), "real", "v");
    append(time.now(), "broker", "v");
    append(-1, "none", "v");
    time.advance(7 * DAY);
    assertThat(offsets()).hasSize(3);
    time.advance(1);
    assertThat(offsets()).isEmpty();
  }

  @Test
  void retentionBySizeLeavesAtLeastTheLimit() {
    topic("retention.bytes", "2000");
    IntStream.range(0, 5).forEach(i -> append(time.now(), "k", "x".repeat(1000)));
    real.pass(MINUTE);
    assertThat(offsets()).hasSize(5);
    time.advance(1);
    assertThat(offsets()).containsExactly(3L, 4L);
  }

  @Test
  void aSmallCompactedTopicWaitsForItsSegmentToRoll() {
    topic("cleanup.policy", "compact");
    append(100, "k", "old");
    append(100, "k", "new");
    real.pass(60 * MINUTE);
    time.advance(6 * DAY);
    assertThat(offsets()).containsExactly(0L, 1L);
    time.advance(DAY);
    assertThat(offsets()).containsExactly(1L);
  }

  @Test
  void aLargeCompactedTopicIsCleanedInRealTimeButForItsRecentPart() {
    topic("cleanup.policy", "compact");
    IntStream.range(0, 20).forEach(i -> append(time.now(), "k", "x".repeat(100_000)));
    real.pass(4 * MINUTE);
    append(time.now(), "k", "recent");
    assertThat(offsets()).hasSize(21);
    real.pass(2 * MINUTE);
    assertThat(offsets()).containsExactly(19L, 20L);
  }

  @Test
  void minCompactionLagSparesYoungRecords() {
    topic(
        "cleanup.policy",
        "compact",
        "min.compaction.lag.ms",
        "60000",
        "max.compaction.lag.ms",
        "60000");
    append(time.now(), "k", "1");
    append(time.now(), "k", "2");
    time.advance(MINUTE - 1);
    append(time.now(), "k", "3");
    partition.log().compactor().compact(partition.topic().config(), time.now());
    assertThat(offsets()).containsExactly(0L, 1L, 2L);
    time.advance(1);
    assertThat(offsets()).containsExactly(1L, 2L);
    assertThat(partition.log().countCommittedFrom(0)).isEqualTo(2);
  }

  private void topic(String... config) {
    Map<String, String> overrides = new HashMap<>();
    for (int i = 0; i < config.length; i += 2) {
      overrides.put(config[i], config[i + 1]);
    }
    partition = cluster.createTopic("t", List.of(List.of(0)), overrides).partition(0);
  }

  private void append(long timestamp, String key, String value) {
    var record =
        new SimpleRecord(
            timestamp,
            key.getBytes(StandardCharsets.UTF_8),
            value.getBytes(StandardCharsets.UTF_8));
    cluster.append(partition, cluster.arriving(Batches.plain(List.of(record))));
  }

  private List<Long> offsets() {
    List<Long> offsets = new ArrayList<>();
    partition
        .log()
        .batchesFrom(0)
        .forEach(batch -> batch.forEachRecord(record -> offsets.add(record.offset())));
    return offsets;
  }
}
