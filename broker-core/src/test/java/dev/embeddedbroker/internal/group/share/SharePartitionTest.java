package dev.embeddedbroker.internal.group.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.ConfigScope;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.Release;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.log.TransactionEnd;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.time.ManualTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

class SharePartitionTest {
  private static final int LOCK = 30_000;
  private static final int ACCEPT = 1;
  private static final int RELEASE = 2;
  private static final int REJECT = 3;
  private static final int RENEW = 4;

  private final ManualTime real = new ManualTime();
  private final BrokerTime time = real.brokerTime();
  private final Configs configs =
      new Configs(Map.of("errors.deadletterqueue.auto.create.topics.enable", "true"), 1, false);
  private final Cluster cluster =
      new Cluster(List.of(new ClusterNode(0, "localhost", 1)), configs, time);
  private final Features features = new Features(Release.CURRENT);
  private final ShareGroup group =
      new ShareGroups(new Groups(cluster, configs, time), features).findOrCreate("g");
  private final Partition partition = cluster.autoCreateTopic("jobs").partitions().get(0);
  private final SharePartition shared = sharedFromZero();

  @Test
  void lockRunsOutOnTheBrokersClock() {
    append(2);
    assertThat(acquire("a")).containsExactly("0-1 x1");
    time.advance(LOCK - 1);
    assertThat(acquire("b")).isEmpty();
    time.advance(1);
    assertThat(acquire("b")).containsExactly("0-1 x2");
    assertThatThrownBy(() -> acknowledge("a", 0, 1, ACCEPT))
        .hasMessage("Member is not the owner of batch record");
  }

  @Test
  void renewalExtendsOnlyItsOwnOffsets() {
    append(3);
    acquire("a");
    real.pass(LOCK - 1);
    acknowledge("a", 1, 1, RENEW);
    real.pass(1);
    assertThat(acquire("b")).containsExactly("0-0 x2", "2-2 x2");
    acknowledge("b", 0, 0, ACCEPT);
    real.pass(LOCK - 1);
    assertThat(acquire("b")).containsExactly("1-1 x2");
  }

  @Test
  void recordIsGivenUpWhenItsLastLockRunsOut() {
    configure(
        Map.of("share.delivery.count.limit", "2", "errors.deadletterqueue.topic.name", "dlq.jobs"));
    append(1);
    for (int delivery = 1; delivery <= 2; delivery++) {
      assertThat(acquire("a")).containsExactly("0-0 x" + delivery);
      time.advance(LOCK);
    }
    assertThat(acquire("a")).isEmpty();
    assertThat(group.startOffsets()).containsEntry(partition.id(), 1L);
    assertThat(cluster.partition("dlq.jobs", 0).log().endOffset()).isOne();
  }

  @Test
  void deadLettersNeedTheFeatureThePrefixAndAWillingTopic() {
    cluster.autoCreateTopic("dlq.unwilling");
    append(3);
    acquire("a");
    configure(Map.of("errors.deadletterqueue.topic.name", "dlq.unwilling"));
    acknowledge("a", 0, 0, REJECT);
    configure(Map.of("errors.deadletterqueue.topic.name", "letters"));
    acknowledge("a", 1, 1, REJECT);
    configure(Map.of("errors.deadletterqueue.topic.name", "dlq.jobs"));
    features.setLevel("share.version", 1);
    acknowledge("a", 2, 2, REJECT);

    assertThat(cluster.topics())
        .extracting(ClusterTopic::name)
        .containsExactly("jobs", "__share_group_state", "dlq.unwilling");
    assertThat(cluster.partition("dlq.unwilling", 0).log().endOffset()).isZero();
    assertThat(shared.lag()).isZero();
  }

  @Test
  void lagLeavesOutWhatIsFinishedBehindAnOpenRecord() {
    append(4);
    acquire("a");
    acknowledge("a", 1, 2, ACCEPT);
    assertThat(shared.start()).isZero();
    assertThat(shared.lag()).isEqualTo(2);
  }

  @Test
  void newLeaderKnowsOfReleasesButNotOfLocks() {
    append(2);
    acquire("a");
    acknowledge("a", 0, 0, RELEASE);
    shared.unload();
    shared.load();
    assertThat(acquire("b")).containsExactly("0-0 x2", "1-1 x1");
  }

  @Test
  void deletedRecordsDoNotComeAgain() {
    append(4);
    acquire("a");
    partition.log().deleteBefore(3);
    time.advance(LOCK);
    assertThat(acquire("a")).isEmpty();
    assertThat(acquire("a")).containsExactly("3-3 x2");
  }

  @Test
  void offsetPastTheEndOrBelowZeroDeliversNothingAmiss() {
    append(1);
    group.restartAt(partition, Long.MAX_VALUE);
    assertThat(acquire("a")).isEmpty();
    assertThat(shared.lag()).isZero();
    group.restartAt(partition, Long.MIN_VALUE);
    assertThat(shared.lag()).isOne();
    assertThat(acquire("a")).isEmpty();
    assertThat(acquire("a")).containsExactly("0-0 x1");
  }

  @Test
  void windowFullOfAbortedRecordsMovesOn() {
    configure(
        Map.of(
            "share.isolation.level", "read_committed", "share.partition.max.record.locks", "100"));
    store(Batches.transactional(7, (short) 0, records(100)));
    store(Batches.marker(7, (short) 0, TransactionEnd.ABORT, 0, time.now()));
    append(1);
    assertThat(acquire("a")).isEmpty();
    assertThat(acquire("a")).containsExactly("100-101 x1");
  }

  @Test
  void startByDurationCountsJumpsOfTheClock() {
    configure(Map.of("share.auto.offset.reset", "by_duration:PT1H"));
    append(2);
    time.advance(2 * 3_600_000);
    group.restartAt(partition, SharePartition.NO_OFFSET);
    assertThatThrownBy(shared::load)
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> assertThat(refusal.error()).isEqualTo(ErrorCode.OFFSET_NOT_AVAILABLE));
    append(1);
    shared.load();
    assertThat(acquire("a")).containsExactly("2-2 x1");
  }

  @Test
  void latestIsChosenAgainUntilADeliveryHasEnded() {
    group.restartAt(partition, SharePartition.NO_OFFSET);
    shared.load();
    append(1);
    shared.unload();
    shared.load();
    append(1);
    assertThat(acquire("a")).containsExactly("1-1 x1");
    acknowledge("a", 1, 1, RELEASE);
    shared.unload();
    shared.load();
    assertThat(acquire("a")).containsExactly("1-1 x2");
  }

  private SharePartition sharedFromZero() {
    group.restartAt(partition, 0);
    SharePartition state = group.partitions().get(0);
    state.load();
    return state;
  }

  private void configure(Map<String, String> values) {
    configs.setOverrides(ConfigScope.GROUP, "g", values);
  }

  private List<SimpleRecord> records(int count) {
    return Collections.nCopies(count, new SimpleRecord(real.wallMillis(), new byte[1]));
  }

  private void append(int count) {
    store(Batches.plain(records(count)));
  }

  private void store(byte[] batch) {
    cluster.append(partition, cluster.arriving(batch));
  }

  private List<String> acquire(String member) {
    assertThat(shared.hasRoom()).isTrue();
    return shared
        .acquire(new AcquireRequest(member, 500, 500, false, 1 << 20, true))
        .ranges()
        .stream()
        .map(range -> range.first() + "-" + range.last() + " x" + range.count())
        .toList();
  }

  private void acknowledge(String member, long first, long last, int type) {
    shared.acknowledge(member, List.of(new Acknowledgement(first, last, List.of((byte) type))));
  }
}
