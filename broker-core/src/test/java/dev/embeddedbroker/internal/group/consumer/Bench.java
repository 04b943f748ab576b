package dev.embeddedbroker.internal.group.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import dev.embeddedbroker.internal.time.ManualTime;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One group on a clock that only the test moves, its members, and all that its listeners hear. */
final class Bench implements GroupListener {
  static final String GROUP = "billing";
  static final int SESSION = 45_000;
  static final int REBALANCE = 300_000;

  final ManualTime realTime = new ManualTime();
  final List<RebalanceCause> causes = new ArrayList<>();
  final List<String> news = new ArrayList<>();
  final Configs configs;
  final Cluster cluster;
  final Groups groups;

  /** Broker configs are name-value pairs. */
  Bench(int partitions, String... settings) {
    Map<String, String> config = new HashMap<>();
    for (int i = 0; i < settings.length; i += 2) {
      config.put(settings[i], settings[i + 1]);
    }
    configs = new Configs(config, 1, false);
    cluster =
        new Cluster(List.of(new ClusterNode(0, "localhost", 1)), configs, realTime.brokerTime());
    groups = new Groups(cluster, configs, realTime.brokerTime());
    cluster.addListener(groups);
    groups.listeners().add(this);
    createTopic("orders", partitions);
  }

  static ErrorCode errorOf(Runnable action) {
    return org.junit.jupiter.api.Assertions.assertThrows(Refusal.class, action::run).error();
  }

  ClusterTopic createTopic(String name, int partitions) {
    return cluster.createTopic(name, cluster.place(partitions, 1), Map.of());
  }

  GroupState group() {
    return groups.find(GROUP);
  }

  List<String> clientIds() {
    return group().members().stream().map(MemberValue::clientId).toList();
  }

  Client join(String id) {
    return new Client(id).join();
  }

  /** Lets the clients heartbeat in turn until the group is stable, and returns the rounds. */
  int settle(Client... clients) {
    int rounds = 0;
    do {
      assertThat(++rounds).as("rounds of heartbeats").isLessThan(10);
      Stream.of(clients).forEach(Client::beat);
    } while (!group().isStable());
    return rounds;
  }

  @Override
  public void rebalanceTriggered(GroupState group, RebalanceCause cause, MemberValue member) {
    causes.add(cause);
    news.add(member == null ? cause.name() : cause + " " + member.clientId());
  }

  @Override
  public void memberRejoined(GroupState group, String memberId) {
    news.add("rejoined " + memberId);
  }

  @Override
  public void ownershipChanged(GroupState group, MemberValue member) {
    news.add(member.clientId() + " owns " + member.assignment());
  }

  @Override
  public void rebalanceFinished(GroupState group, int generation) {
    news.add("finished " + generation);
  }

  /** A member of the consumer protocol that takes each assignment at once. */
  final class Client {
    final String id;
    final Peer peer = new Peer(0, InetAddress.getLoopbackAddress());
    final Set<String> forbidden = new HashSet<>();
    String instanceId;
    List<String> topics = List.of("orders");
    String regex = "";
    int rebalanceTimeout = REBALANCE;
    int epoch;
    Set<PartitionKey> owned = Set.of();

    Client(String id) {
      this.id = id;
    }

    Client join() {
      owned = Set.of();
      send(Epochs.JOIN, topics, regex, owned);
      return this;
    }

    Heartbeat.Answer beat() {
      return send(epoch, null, null, owned);
    }

    Heartbeat.Answer send(
        int sentEpoch, List<String> sentTopics, String sentRegex, Set<PartitionKey> sentOwned) {
      var heartbeat =
          new Heartbeat(
              new Caller(peer, id, (short) 1),
              id,
              sentEpoch,
              instanceId,
              null,
              sentEpoch == Epochs.JOIN ? rebalanceTimeout : -1,
              sentTopics,
              sentRegex,
              null,
              sentOwned,
              topic -> !forbidden.contains(topic));
      Heartbeat.Answer answer = new ConsumerGroups(groups).heartbeat(GROUP, heartbeat);
      epoch = answer.epoch();
      owned = answer.assignment() == null ? owned : answer.assignment();
      return answer;
    }
  }
}
