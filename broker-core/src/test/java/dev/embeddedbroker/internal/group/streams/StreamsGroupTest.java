package dev.embeddedbroker.internal.group.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.config.ConfigScope;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import dev.embeddedbroker.internal.time.ManualTime;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TaskIds;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Topology;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StreamsGroupTest implements GroupListener {
  private static final String GROUP = "tally";
  private static final int SESSION = 45_000;
  private static final int REBALANCE = 20_000;

  private final ManualTime time = new ManualTime();
  private final List<String> news = new ArrayList<>();
  private Configs configs;
  private Cluster cluster;
  private Groups groups;

  @BeforeEach
  void start() {
    start(Map.of());
  }

  private void start(Map<String, String> config) {
    configs = new Configs(config, 1, false);
    cluster = new Cluster(List.of(new ClusterNode(0, "localhost", 1)), configs, time.brokerTime());
    groups = new Groups(cluster, configs, time.brokerTime());
    cluster.addListener(groups);
    groups.listeners().add(this);
    cluster.createTopic("words", cluster.place(2, 1), Map.of());
  }

  @Test
  void aTaskIsGivenUpBeforeItIsHandedOn() {
    Client a = new Client("a", null);
    Client b = new Client("b", null);
    settle(a, b);

    assertThat(news)
        .containsExactly(
            "MEMBER_JOINED a",
            "a owns 2",
            "finished",
            "MEMBER_JOINED b",
            "a owns 1",
            "b owns 1",
            "finished");
  }

  @Test
  void aSilentMemberGoesWhenItsSessionEnds() {
    Client a = new Client("a", null);
    settle(a, new Client("b", null));
    time.pass(SESSION - 1);
    a.beat();
    assertThat(memberIds()).containsExactly("a", "b");

    time.pass(1);
    assertThat(memberIds()).containsExactly("a");
    assertThat(news).contains("SESSION_TIMED_OUT b");
  }

  @Test
  void aMemberThatKeepsARevokedTaskGoesAfterItsPollInterval() {
    Client a = new Client("a", null);
    new Client("b", null);
    a.beat();
    time.pass(REBALANCE - 1);
    a.send(a.request(a.epoch));
    assertThat(memberIds()).containsExactly("a", "b");

    time.pass(1);
    assertThat(memberIds()).containsExactly("b");
    assertThat(news).contains("POLL_INTERVAL_EXCEEDED a");
  }

  @Test
  void aStaticMemberHasOneSessionToReturnIn() {
    Client a = new Client("a", "i");
    a.send(a.request(Epochs.LEAVE_FOR_NOW));
    assertThat(group().isStable()).isFalse();
    Client b = new Client("b", "i");
    assertThat(b.active).hasSize(2);
    assertThat(news)
        .containsExactly("MEMBER_JOINED a", "a owns 2", "finished", "a owns 0", "b owns 2");

    b.send(b.request(Epochs.LEAVE_FOR_NOW));
    time.brokerTime().advance(SESSION);
    assertThat(group().isEmpty()).isTrue();
  }

  @Test
  void membersThatJoinWithinTheInitialDelayShareTheFirstAssignment() {
    start(Map.of("group.streams.initial.rebalance.delay.ms", "3000"));
    Client a = new Client("a", null);
    time.pass(2999);
    Client b = new Client("b", null);
    assertThat(group().stateName()).isEqualTo("Assigning");

    time.pass(1);
    assertThat(group().stateName()).isEqualTo("Reconciling");
    settle(a, b);
    assertThat(news)
        .containsExactly("MEMBER_JOINED a", "MEMBER_JOINED b", "a owns 1", "b owns 1", "finished");
  }

  @Test
  void aNewTargetWaitsForTheAssignmentInterval() {
    start(Map.of("group.streams.assignment.interval.ms", "1000"));
    Client a = new Client("a", null);
    new Client("b", null);
    time.pass(999);
    a.beat();
    assertThat(a.active).hasSize(2);

    time.pass(1);
    a.beat();
    assertThat(a.active).hasSize(1);
  }

  @Test
  void changesOfTopicsAreToldWithTheirCause() {
    Client a = new Client("a", null);
    a.beat();
    news.clear();

    cluster.addPartitions(cluster.topic("words"), cluster.place(1, 1));
    assertThat(group().isStable()).isFalse();
    settle(a);
    cluster.deleteTopic(cluster.topic("words"));
    a.beat();

    assertThat(news)
        .containsExactly(
            "PARTITIONS_ADDED", "a owns 3", "finished", "SUBSCRIPTION_CHANGED", "a owns 0");
    assertThat(group().obstacle()).contains("Source topics words are missing.");
  }

  @Test
  void aChangedGroupConfigIsToldAsTheCause() {
    Client a = new Client("a", null);
    news.clear();

    configs.setOverrides(ConfigScope.GROUP, GROUP, Map.of("streams.num.standby.replicas", "1"));
    a.beat();

    assertThat(news).containsExactly("CONFIG_CHANGED", "finished");
  }

  @Test
  void anEvictedMemberLearnsOfItByAHeartbeatUnlessACommitHasToldIt() {
    Client a = new Client("a", null);
    Client b = new Client("b", null);
    group().evict("a");
    group().evict("b");
    var commit = new Committer(new Caller(b.peer, "b", (short) 9), "b", null, b.epoch, false);

    group().checkOffsetFetch("a", a.epoch);
    assertThatThrownBy(a::beat).hasMessageContaining("is not a member");
    assertThatThrownBy(() -> group().checkCommit(commit, List.of()))
        .hasMessageContaining("is not a member");
    b.beat();
    assertThat(memberIds()).isEmpty();
    assertThat(new Client("b", null).active).hasSize(2);
  }

  @Test
  void aFullGroupTakesNoOneNew() {
    start(Map.of("group.streams.max.size", "1"));
    new Client("a", null);

    assertThatThrownBy(() -> new Client("b", null))
        .hasMessage("The streams group has reached its maximum capacity of 1 members.");
    assertThat(new Client("a", null).active).hasSize(2);
  }

  @Test
  void anAssignorOfTheUsersOwnIsRefused() {
    start(Map.of("group.streams.assignors", "com.example.Mine"));

    assertThatThrownBy(() -> new Client("a", null))
        .hasMessageContaining("only the sticky task assignor");
    assertThat(group()).isNull();
  }

  @Override
  public void rebalanceTriggered(GroupState group, RebalanceCause cause, MemberValue member) {
    news.add(member == null ? cause.name() : cause + " " + member.memberId());
  }

  @Override
  public void ownershipChanged(GroupState group, MemberValue member) {
    news.add(member.memberId() + " owns " + member.assignment().size());
  }

  @Override
  public void rebalanceFinished(GroupState group, int generation) {
    news.add("finished");
  }

  private GroupState group() {
    return groups.find(GROUP);
  }

  private List<String> memberIds() {
    return group().members().stream().map(MemberValue::memberId).toList();
  }

  private void settle(Client... clients) {
    for (int round = 0; round < 3; round++) {
      Stream.of(clients).forEach(Client::beat);
    }
    assertThat(group().isStable()).isTrue();
  }

  /** A member that takes each assignment at once. */
  private final class Client {
    private final Peer peer = new Peer(0, InetAddress.getLoopbackAddress());
    private final String id;
    private final String instanceId;
    private int epoch;
    private List<Integer> active = List.of();

    Client(String id, String instanceId) {
      this.id = id;
      this.instanceId = instanceId;
      var subtopology = new Subtopology().setSubtopologyId("0").setSourceTopics(List.of("words"));
      send(
          owning()
              .setRebalanceTimeoutMs(REBALANCE)
              .setProcessId(instanceId == null ? id : instanceId)
              .setTopology(new Topology().setSubtopologies(List.of(subtopology))));
    }

    void beat() {
      send(owning());
    }

    StreamsGroupHeartbeatRequestData request(int sentEpoch) {
      return new StreamsGroupHeartbeatRequestData()
          .setGroupId(GROUP)
          .setMemberId(id)
          .setInstanceId(instanceId)
          .setMemberEpoch(sentEpoch);
    }

    void send(StreamsGroupHeartbeatRequestData request) {
      var response =
          new StreamsGroups(groups).heartbeat(request, new Caller(peer, id, (short) 1)).response();
      epoch = response.memberEpoch();
      if (response.activeTasks() != null) {
        active =
            response.activeTasks().stream().flatMap(tasks -> tasks.partitions().stream()).toList();
      }
    }

    private StreamsGroupHeartbeatRequestData owning() {
      return request(epoch)
          .setActiveTasks(List.of(new TaskIds().setSubtopologyId("0").setPartitions(active)))
          .setStandbyTasks(List.of())
          .setWarmupTasks(List.of());
    }
  }
}
