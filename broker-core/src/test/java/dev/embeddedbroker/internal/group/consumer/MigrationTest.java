package dev.embeddedbroker.internal.group.consumer;

import static dev.embeddedbroker.internal.group.consumer.Bench.GROUP;
import static dev.embeddedbroker.internal.group.consumer.Bench.errorOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.classic.ClassicGroups;
import dev.embeddedbroker.internal.group.consumer.Bench.Client;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Encoding;
import dev.embeddedbroker.internal.protocol.Peer;
import java.net.InetAddress;
import java.util.List;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationTest {
  private static final int SESSION = 10_000;
  private static final int REBALANCE = 5_000;

  private final Caller caller =
      new Caller(new Peer(0, InetAddress.getLoopbackAddress()), "old", (short) 3);
  private Bench bench = new Bench(2);
  private JoinGroupResponseData joined = new JoinGroupResponseData();

  @ParameterizedTest
  @CsvSource({"BIDIRECTIONAL, true", "upgrade, true", "downgrade, false", "disabled, false"})
  void policyDecidesWhetherALiveGroupUpgrades(String policy, boolean upgrades) {
    bench = new Bench(2, "group.consumer.migration.policy", policy);
    joinAndSyncClassic();

    if (upgrades) {
      bench.join("new");
    } else {
      assertThat(errorOf(() -> bench.join("new"))).isEqualTo(ErrorCode.GROUP_ID_NOT_FOUND);
    }

    assertThat(bench.group().type()).isEqualTo(upgrades ? "consumer" : "classic");
  }

  @ParameterizedTest
  @CsvSource({"bidirectional, classic", "downgrade, classic", "upgrade, consumer"})
  void policyDecidesWhetherALiveGroupDowngrades(String policy, String type) {
    bench = new Bench(2, "group.consumer.migration.policy", policy);
    Client client = bench.join("new");
    joinAndSyncClassic();

    client.send(Epochs.LEAVE, null, null, null);

    assertThat(bench.group().type()).isEqualTo(type);
    assertThat(bench.clientIds()).containsExactly("old");
  }

  @Test
  void classicMemberCannotJoinAConsumerGroupWhenMigrationIsDisabled() {
    bench = new Bench(2, "group.consumer.migration.policy", "disabled");
    bench.join("new");

    joinClassic();

    assertThat(joined.errorCode()).isEqualTo(ErrorCode.INCONSISTENT_GROUP_PROTOCOL.code());
  }

  @Test
  void upgradeThatWouldOverfillTheGroupLeavesItClassic() {
    bench = new Bench(2, "group.consumer.max.size", "1");
    joinAndSyncClassic();

    assertThat(errorOf(() -> bench.join("new"))).isEqualTo(ErrorCode.GROUP_MAX_SIZE_REACHED);

    assertThat(bench.group().type()).isEqualTo("classic");
    assertThat(heartbeatClassic()).isEqualTo(ErrorCode.NONE);
  }

  @Test
  void classicMemberKeepsItsOwnSessionTimeoutThroughAnUpgrade() {
    joinAndSyncClassic();
    bench.join("new");

    bench.realTime.pass(SESSION);

    assertThat(bench.clientIds()).containsExactly("new");
    assertThat(bench.causes)
        .containsExactly(
            RebalanceCause.MEMBER_JOINED,
            RebalanceCause.MEMBER_JOINED,
            RebalanceCause.SESSION_TIMED_OUT);
  }

  @Test
  void classicMemberThatIsToldToRejoinAndDoesNotIsRemoved() {
    joinAndSyncClassic();
    bench.join("new");
    assertThat(heartbeatClassic()).isEqualTo(ErrorCode.REBALANCE_IN_PROGRESS);
    bench.realTime.pass(REBALANCE - 1);
    heartbeatClassic();

    bench.realTime.pass(1);

    assertThat(bench.news).contains("POLL_INTERVAL_EXCEEDED old");
  }

  @Test
  void classicMemberThatNeverSyncsIsRemoved() {
    bench.join("new");
    joinClassic();

    bench.realTime.pass(REBALANCE);

    assertThat(bench.clientIds()).containsExactly("new");
  }

  @Test
  void rebalanceThatDowngradesAGroupHasOneCauseAndOneEnd() {
    Client client = bench.join("new");
    joinAndSyncClassic();
    bench.news.clear();

    client.send(Epochs.LEAVE, null, null, null);
    joinAndSyncClassic();

    assertThat(bench.news).startsWith("MEMBER_LEFT new").endsWith("finished 4");
    assertThat(bench.causes)
        .containsExactly(
            RebalanceCause.MEMBER_JOINED, RebalanceCause.MEMBER_JOINED, RebalanceCause.MEMBER_LEFT);
  }

  private void joinClassic() {
    byte[] subscription =
        Encoding.prefixed(
            (short) 0, new ConsumerProtocolSubscription().setTopics(List.of("orders")), (short) 0);
    var request =
        new JoinGroupRequestData()
            .setMemberId(joined.memberId())
            .setProtocolType("consumer")
            .setSessionTimeoutMs(SESSION)
            .setRebalanceTimeoutMs(REBALANCE);
    request
        .protocols()
        .add(
            new JoinGroupRequestData.JoinGroupRequestProtocol()
                .setName("range")
                .setMetadata(subscription));
    ClassicGroups.forJoin(bench.groups, GROUP, joined.memberId())
        .join(request, caller, response -> joined = response);
  }

  private void joinAndSyncClassic() {
    joinClassic();
    var request =
        new SyncGroupRequestData()
            .setMemberId(joined.memberId())
            .setGenerationId(joined.generationId());
    ClassicGroups.existing(bench.groups, GROUP)
        .sync(request, caller, response -> assertThat(response.errorCode()).isZero());
  }

  private ErrorCode heartbeatClassic() {
    var request =
        new HeartbeatRequestData()
            .setMemberId(joined.memberId())
            .setGenerationId(joined.generationId());
    return ClassicGroups.existing(bench.groups, GROUP).heartbeat(request, caller);
  }
}
