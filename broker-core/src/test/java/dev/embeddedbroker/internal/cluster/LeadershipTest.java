package dev.embeddedbroker.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.Release;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.ManualTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeadershipTest {
  private static final long FIVE_MINUTES = 300_000;

  private final ManualTime time = new ManualTime();
  private final Configs configs = new Configs(Map.of(), 3, false);
  private final Features features = new Features(Release.CURRENT);
  private final Cluster cluster =
      new Cluster(
          IntStream.range(0, 3).mapToObj(id -> new ClusterNode(id, "host", 9092 + id)).toList(),
          configs,
          time.brokerTime());
  private final Leadership leadership =
      new Leadership(cluster, features, configs.broker(), time.brokerTime());

  @Test
  void leadersAreSpreadOverRunningNodes() {
    assertThat(cluster.place(3, 2)).containsExactly(List.of(0, 1), List.of(1, 2), List.of(2, 0));
    leadership.stopNode(1);
    assertThat(cluster.place(2, 3)).containsExactly(List.of(0, 2, 1), List.of(2, 0, 1));
  }

  @Test
  void preferredLeaderReturnsAtTheNextCheck() {
    Partition partition = partition(Map.of(), 0, 1);
    leadership.stopNode(0);
    leadership.startNode(0);
    time.pass(FIVE_MINUTES - 1);
    assertThat(partition.leader()).isEqualTo(1);
    time.pass(1);
    assertThat(partition.leader()).isZero();
    assertThat(partition.leaderEpoch()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void replicaThatFellBehindWaitsForTheLastLeader(int eligibleLeadersLevel) {
    features.setLevel("eligible.leader.replicas.version", eligibleLeadersLevel);
    Partition partition = behindAndAlone(Map.of());
    assertThat(partition.leader()).isEqualTo(Partition.NO_LEADER);
    leadership.startNode(1);
    assertThat(partition.leader()).isEqualTo(1);
    assertThat(partition.inSyncReplicas()).containsExactly(1, 0);
  }

  @Test
  void replicaThatLeftBelowTheMinimumMayLead() {
    Partition partition = behindAndAlone(Map.of("min.insync.replicas", "2"));
    assertThat(partition.leader()).isZero();
    assertThat(partition.eligibleLeaders()).containsExactly(1);
  }

  @Test
  void uncleanElectionTakesWhoeverRuns() {
    Partition partition = behindAndAlone(Map.of());
    leadership.electUnclean(partition);
    assertThat(partition.leader()).isZero();
    assertThat(partition.eligibleLeaders()).isEmpty();
  }

  @Test
  void topicThatComesToAllowUncleanElectionsGetsOneAtTheNextCheck() {
    Partition partition = behindAndAlone(Map.of());
    configs.setTopicOverrides("orders", Map.of("unclean.leader.election.enable", "true"));
    time.pass(FIVE_MINUTES);
    assertThat(partition.leader()).isZero();
  }

  @Test
  void partitionMadeDuringAnOutageIsLedAfterIt() {
    IntStream.range(0, 3).forEach(leadership::stopNode);
    Partition partition = cluster.createTopic("orders", cluster.place(1, 3), Map.of()).partition(0);
    leadership.startNode(2);
    assertThat(partition.leader()).isEqualTo(2);
  }

  @Test
  void secondReassignmentReplacesOneThatWaits() {
    Partition partition = partition(Map.of(), 0);
    leadership.stopNode(2);
    leadership.reassign(partition, List.of(2));
    assertThat(partition.reassignment())
        .isEqualTo(new Partition.Reassignment(List.of(2), List.of(0)));
    leadership.reassign(partition, List.of(1));
    assertThat(partition.replicas()).containsExactly(1);
    assertThat(partition.leader()).isEqualTo(1);
    assertThatThrownBy(() -> leadership.cancelReassignment(partition)).isInstanceOf(Refusal.class);
  }

  /** Node 0 stops first and is the first to return. */
  private Partition behindAndAlone(Map<String, String> config) {
    Partition partition = partition(config, 0, 1);
    leadership.stopNode(0);
    leadership.stopNode(1);
    leadership.startNode(0);
    return partition;
  }

  private Partition partition(Map<String, String> config, Integer... replicas) {
    return cluster.createTopic("orders", List.of(List.of(replicas)), config).partition(0);
  }
}
