package dev.embeddedbroker.compat.scenario;

import static dev.embeddedbroker.compat.scenario.Scene.PATIENCE;
import static dev.embeddedbroker.compat.scenario.Scene.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.RebalanceCause;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The embedded broker's controls, clock, faults and history on a group of the streams protocol. */
class StreamsControlsTest {
  @TempDir Path state;
  private final Broker broker = Broker.builder().start();
  private final Scene scene = new Scene(broker);
  private final Group group = broker.group(scene.name("tally"));
  private final String words = scene.name("words");

  @AfterEach
  void stop() throws Exception {
    try (broker) {
      scene.close();
    }
  }

  @Test
  void aWaitNamesTheMissingSourceTopic() {
    new Tally(scene, "east", state);
    waitUntil(() -> group.members().size() == 1);

    assertThatThrownBy(() -> group.awaitStable(1, Duration.ZERO))
        .hasMessageContaining("NotReady")
        .hasMessageContaining("Source topics " + words + " are missing.");

    scene.topic("words", 1);
    assertThat(group.awaitStable(1, PATIENCE).get(0).assignment()).hasSize(2);
  }

  @Test
  void theHistoryHasEachRebalanceWithItsCause() {
    Tally east = running("east");
    group.forceRebalance();
    group.awaitStable(1, PATIENCE);

    Fault hold = group.holdRebalance();
    Tally west = new Tally(scene, "west", state);
    hold.awaitHits(1, PATIENCE);
    int beats = heartbeats();
    waitUntil(() -> heartbeats() > beats + 4);
    assertThat(group.members())
        .extracting(member -> member.assignment().size())
        .containsExactly(4, 0);
    hold.release();
    group.awaitStable(2, PATIENCE);
    west.close();
    group.awaitStable(1, PATIENCE);

    assertThat(group.rebalances())
        .extracting(Rebalance::cause)
        .containsExactly(
            RebalanceCause.MEMBER_JOINED,
            RebalanceCause.FORCED,
            RebalanceCause.MEMBER_JOINED,
            RebalanceCause.MEMBER_LEFT);
    assertThat(group.rebalances())
        .allSatisfy(rebalance -> assertThat(rebalance.triggers()).hasSize(1));
    assertThat(group.rebalances())
        .extracting(rebalance -> rebalance.moves().size())
        .containsExactly(4, 0, 2, 2);
    assertThat(broker.report().toString()).contains("streams, Stable, 1 member");
    assertThat(east.failures).isEmpty();
  }

  @Test
  void aRewindAndAnEvictedCommitterReadRecordsAgain() {
    Tally east = running("east");
    scene.send(words, 0, "tea");
    waitUntil(() -> east.count("tea") == 1);
    group.awaitCaughtUp(PATIENCE);

    group.rewind(Map.of(new PartitionId(words, 0), 0L));
    waitUntil(() -> east.count("tea") == 2);
    group.awaitCaughtUp(PATIENCE);

    Fault eviction = group.rebalanceBeforeNextCommit();
    scene.send(words, 0, "milk");
    eviction.awaitHits(1, PATIENCE);
    group.awaitCaughtUp(PATIENCE);

    assertThat(east.seen).containsExactly("tea", "tea", "milk", "milk");
    assertThat(east.failures).isEmpty();
  }

  @Test
  void totalsStayExactWhenACommitterIsEvicted() {
    Tally east =
        running(
            "east", "processing.guarantee", "exactly_once_v2", "transaction.timeout.ms", 120_000);
    Fault eviction = group.rebalanceBeforeNextCommit();

    scene.send(words, 0, "tea");
    eviction.awaitHits(1, PATIENCE);
    group.awaitCaughtUp(PATIENCE);

    assertThat(east.seen).containsExactly("tea", "tea");
    waitUntil(() -> east.count("tea") > 0);
    assertThat(east.count("tea")).isEqualTo(1);
    assertThat(east.failures).isEmpty();
  }

  @Test
  void aJumpOfTheClockEndsOnlyTheSessionOfAnInstanceThatIsCutOff() {
    running("east");
    new Tally(scene, "west", state);
    Member west = group.awaitStable(2, PATIENCE).get(1);

    Fault cut = broker.faults().cutOff(west.clientId());
    cut.awaitHits(1, PATIENCE);
    broker.clock().advance(Duration.ofMinutes(1));

    assertThat(group.awaitStable(1, PATIENCE).get(0).clientId()).startsWith("east");
    assertThat(group.rebalances())
        .last()
        .extracting(Rebalance::cause)
        .isEqualTo(RebalanceCause.SESSION_TIMED_OUT);
    cut.remove();
  }

  @Test
  void anInstanceOutlivesAFailedHeartbeatAndAnEviction() {
    Tally east = running("east");

    broker
        .faults()
        .on(Api.STREAMS_GROUP_HEARTBEAT)
        .group(group.id())
        .failWith(ErrorCode.NOT_COORDINATOR)
        .awaitHits(1, PATIENCE);
    group.evict(group.members().get(0));

    group.awaitStable(1, PATIENCE);
    scene.send(words, 0, "tea");
    group.awaitCaughtUp(PATIENCE);
    assertThat(east.seen).contains("tea");
    assertThat(east.failures).isEmpty();
  }

  private Tally running(String name, Object... settings) {
    scene.topic("words", 2);
    Tally instance = new Tally(scene, name, state, settings);
    group.awaitStable(1, PATIENCE);
    return instance;
  }

  private int heartbeats() {
    return (int)
        broker.requests().stream()
            .filter(request -> request.api() == Api.STREAMS_GROUP_HEARTBEAT)
            .count();
  }
}
