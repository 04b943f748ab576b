package dev.embeddedbroker.internal.group.classic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.OffsetExpiry;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.time.ManualTime;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.junit.jupiter.api.Test;

class ClassicGroupTest {
  private static final int SESSION = 45_000;
  private static final int REBALANCE = 300_000;

  private final ManualTime realTime = new ManualTime();
  private final BrokerTime clock = realTime.brokerTime();
  private final List<RebalanceCause> causes = new ArrayList<>();
  private Groups groups = groups(Map.of());

  @Test
  void silentMemberIsEvictedAfterItsSession() {
    Client a = new Client("a");
    stable(a, new Client("b"));
    realTime.pass(SESSION / 2);
    a.heartbeat();

    realTime.pass(SESSION / 2 - 1);
    assertThat(clientIds()).containsExactly("a", "b");
    realTime.pass(1);

    assertThat(clientIds()).containsExactly("a");
    assertThat(causes).endsWith(RebalanceCause.SESSION_TIMED_OUT);
    assertThat(a.heartbeat()).isEqualTo(ErrorCode.REBALANCE_IN_PROGRESS);
  }

  @Test
  void clockJumpEvictsOnlyMembersThatAreOutOfTouch() {
    Client b = new Client("b");
    stable(new Client("a"), b);
    b.peer.closed();

    clock.advance(10 * REBALANCE);

    assertThat(clientIds()).containsExactly("a");
  }

  @Test
  void memberThatHeartbeatsButNeverRejoinsIsDroppedAtTheRebalanceTimeout() {
    Client a = new Client("a");
    stable(a);
    Client b = new Client("b").join();
    for (int waited = 0; waited < REBALANCE; waited += 10_000) {
      assertThat(b.joined).isNull();
      a.heartbeat();
      realTime.pass(10_000);
    }

    assertThat(b.joined.leader()).isEqualTo(b.id);
    assertThat(causes).endsWith(RebalanceCause.POLL_INTERVAL_EXCEEDED);
  }

  @Test
  void leaderThatNeverSyncsIsDropped() {
    Client a = new Client("a").join();
    for (int waited = 0; waited < REBALANCE; waited += 10_000) {
      a.heartbeat();
      realTime.pass(10_000);
    }

    assertThat(group().isEmpty()).isTrue();
  }

  @Test
  void memberThatHangsUpInMidJoinIsInTheNextGeneration() {
    Client a = new Client("a");
    stable(a);
    new Client("b").join().peer.closed();

    assertThat(a.join().joined.members()).hasSize(2);
  }

  @Test
  void initialDelayIsExtendedByEachNewcomer() {
    groups = groups(Map.of("group.initial.rebalance.delay.ms", "3000"));
    Client a = new Client("a").join();
    realTime.pass(2000);
    new Client("b").join();

    realTime.pass(3999);
    assertThat(a.joined).isNull();
    realTime.pass(1);

    assertThat(a.joined.members()).hasSize(2);
    assertThat(a.joined.generationId()).isEqualTo(1);
  }

  @Test
  void heldRebalanceFinishesOnlyWhenReleased() {
    Client a = new Client("a");
    stable(a);
    groups.holdRebalance("g");
    group().forceRebalance();
    a.join();
    realTime.pass(2 * REBALANCE);
    assertThat(a.joined).isNull();

    groups.releaseRebalance("g");

    assertThat(a.joined.generationId()).isEqualTo(2);
  }

  @Test
  void fullGroupRefusesANewcomer() {
    groups = groups(Map.of("group.max.size", "1"));
    stable(new Client("a"));

    assertThat(new Client("b").join().joined.errorCode())
        .isEqualTo(ErrorCode.GROUP_MAX_SIZE_REACHED.code());
    assertThat(group().isStable()).isTrue();
  }

  @Test
  void offsetsExpireAWeekAfterTheGroupBecomesEmpty() {
    Client a = new Client("a");
    stable(a);
    PartitionId partition = new PartitionId("orders", 0);
    groups
        .offsets()
        .commit(
            "g", Map.of(partition, new CommittedOffset(4, -1, "", clock.now(), -1, Uuid.ONE_UUID)));
    clock.advance(Duration.ofDays(30).toMillis());
    group().evict(a.id);

    clock.advance(Duration.ofDays(7).minusMinutes(1).toMillis());
    assertThat(groups.offsets().of("g")).containsOnlyKeys(partition);
    clock.advance(Duration.ofMinutes(11).toMillis());

    assertThat(groups.offsets().of("g")).isEmpty();
    assertThat(groups.find("g")).isNull();
  }

  private Groups groups(Map<String, String> config) {
    Configs configs = new Configs(config, 1, false);
    Groups created =
        new Groups(
            new Cluster(List.of(new ClusterNode(0, "localhost", 1)), configs, clock),
            configs,
            clock);
    created.listeners().add(new OffsetExpiry(created));
    created
        .listeners()
        .add(
            new GroupListener() {
              @Override
              public void rebalanceTriggered(
                  GroupState group, RebalanceCause cause, MemberValue member) {
                causes.add(cause);
              }
            });
    return created;
  }

  private ClassicGroup group() {
    return (ClassicGroup) groups.find("g");
  }

  private List<String> clientIds() {
    return group().members().stream().map(MemberValue::clientId).toList();
  }

  private void stable(Client first, Client... others) {
    first.join();
    if (others.length > 0) {
      Stream.of(others).forEach(Client::join);
      first.join();
    }
    Stream.of(others).forEach(Client::sync);
    first.sync();
    assertThat(group().isStable()).isTrue();
  }

  private final class Client {
    final Peer peer = new Peer(0, InetAddress.getLoopbackAddress());
    final Caller caller;
    String id = "";
    int generation;
    JoinGroupResponseData joined;

    Client(String clientId) {
      caller = new Caller(peer, clientId, (short) 3);
    }

    Client join() {
      var request =
          new JoinGroupRequestData()
              .setMemberId(id)
              .setProtocolType("consumer")
              .setSessionTimeoutMs(SESSION)
              .setRebalanceTimeoutMs(REBALANCE);
      request
          .protocols()
          .add(
              new JoinGroupRequestData.JoinGroupRequestProtocol()
                  .setName("range")
                  .setMetadata(new byte[] {(byte) generation}));
      joined = null;
      ClassicGroups.forJoin(groups, "g", id)
          .join(
              request,
              caller,
              response -> {
                joined = response;
                id = response.memberId();
                generation = response.generationId();
              });
      return this;
    }

    void sync() {
      group()
          .sync(
              new SyncGroupRequestData().setMemberId(id).setGenerationId(generation),
              caller,
              response -> {});
    }

    ErrorCode heartbeat() {
      return group()
          .heartbeat(
              new HeartbeatRequestData().setMemberId(id).setGenerationId(generation), caller);
    }
  }
}
