package dev.embeddedbroker.internal.fetch.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.Release;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.share.ShareGroups;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.time.ManualTime;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

class ShareFetchesTest {
  private static final int MAX_WAIT = 60_000;

  private final ManualTime real = new ManualTime();
  private final BrokerTime time = real.brokerTime();
  private final List<ShareFetchResponseData> answers = new ArrayList<>();
  private Cluster cluster;
  private ShareFetches fetches;
  private Partition partition;

  @Test
  void withKafkasDefaultsAnEmptyFetchWaitsItsFullRealTime() {
    start(Map.of(), true);
    fetch("a", 1);
    time.advance(2 * MAX_WAIT);
    real.pass(MAX_WAIT - 1);
    assertThat(answers).isEmpty();
    real.pass(1);
    assertThat(acquired()).containsExactly(List.of());
  }

  @Test
  void otherwiseOnlyAFetchThatHasSomeDataWaitsForMore() {
    start(Map.of(), false);
    fetch("a", 1);
    real.pass(25);
    assertThat(acquired()).containsExactly(List.of());
    append();
    fetch("b", 1_000);
    real.pass(MAX_WAIT - 1);
    assertThat(answers).hasSize(1);
    real.pass(1);
    assertThat(acquired()).containsExactly(List.of(), List.of("0 x1"));
  }

  @Test
  void appendWakesOneFetchAndAClosedConnectionTheNext() {
    start(Map.of(), true);
    Peer first = fetch("a", 1);
    fetch("b", 1);
    append();
    real.pass(0);
    assertThat(acquired()).containsExactly(List.of("0 x1"));
    first.closed();
    real.pass(0);
    assertThat(acquired()).containsExactly(List.of("0 x1"), List.of("0 x2"));
  }

  @Test
  void longJumpDoesNotUseUpTheLockThatItGivesOut() {
    start(Map.of(), true);
    append();
    fetch("a", 1);
    fetch("b", 1);
    time.advance(3_600_000);
    fetch("c", 1);
    real.pass(29_999);
    assertThat(acquired()).containsExactly(List.of("0 x1"), List.of("0 x2"));
    real.pass(1);
    assertThat(acquired()).last().isEqualTo(List.of("0 x3"));
  }

  @Test
  void sessionsAreLimitedUntilOneEnds() {
    start(Map.of("group.share.max.share.sessions", "1"), false);
    Peer first = fetch("a", 0);
    assertThatThrownBy(() -> fetch("b", 0))
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal ->
                assertThat(refusal.error()).isEqualTo(ErrorCode.SHARE_SESSION_LIMIT_REACHED));
    first.closed();
    fetch("b", 0);
    assertThat(answers).hasSize(2);
  }

  private void start(Map<String, String> config, boolean kafkaDefaults) {
    Configs configs = new Configs(config, 1, kafkaDefaults);
    cluster = new Cluster(List.of(new ClusterNode(0, "localhost", 1)), configs, time);
    Groups groups = new Groups(cluster, configs, time);
    fetches = new ShareFetches(groups);
    cluster.addListener(fetches);
    partition = cluster.autoCreateTopic("jobs").partitions().get(0);
    new ShareGroups(groups, new Features(Release.CURRENT))
        .findOrCreate("g")
        .restartAt(partition, 0);
  }

  private void append() {
    cluster.append(
        partition, cluster.arriving(Batches.plain(List.of(new SimpleRecord(new byte[1])))));
  }

  /** Opens a session on a new connection, which it returns. */
  private Peer fetch(String member, int minBytes) {
    var topic = new ShareFetchRequestData.FetchTopic().setTopicId(partition.topic().id());
    topic.partitions().add(new ShareFetchRequestData.FetchPartition());
    var request =
        new ShareFetchRequestData()
            .setGroupId("g")
            .setMemberId(member)
            .setMaxWaitMs(MAX_WAIT)
            .setMinBytes(minBytes)
            .setMaxRecords(10)
            .setBatchSize(10);
    request.topics().add(topic);
    Peer peer = new Peer(0, InetAddress.getLoopbackAddress());
    fetches.start(request, new Caller(peer, member, (short) 2), name -> true, answers::add);
    return peer;
  }

  private List<List<String>> acquired() {
    return answers.stream()
        .map(
            answer ->
                answer
                    .responses()
                    .find(partition.topic().id())
                    .partitions()
                    .get(0)
                    .acquiredRecords()
                    .stream()
                    .map(range -> range.firstOffset() + " x" + range.deliveryCount())
                    .toList())
        .toList();
  }
}
