package dev.embeddedbroker.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.Report;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.group.classic.ClassicGroup;
import dev.embeddedbroker.internal.loop.Assembly;
import dev.embeddedbroker.internal.page.ReportValue;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.time.ManualTime;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A classic group with no clients, on a clock that only the test moves. */
class LargeHistoryTest {
  private static final int PARTITIONS = 1000;

  private final ManualTime time = new ManualTime();
  private final Assembly parts =
      new Assembly(
          new BrokerBuilder().topic("orders", PARTITIONS).checked(),
          List.of(new ClusterNode(0, "127.0.0.1", 9092)),
          time.brokerTime(),
          bug -> {
            throw new AssertionError(bug);
          },
          () -> {});
  private final ClassicGroup group = new ClassicGroup("billing", parts.domain.groups());
  private final Map<String, String> memberIds = new LinkedHashMap<>();
  private int generation;

  @BeforeEach
  void addGroup() {
    parts.domain.groups().put(group);
  }

  @Test
  void keepsTheLatestRebalancesOfASmallGroup() {
    for (int i = 0; i < 300; i++) {
      rebalanceWith(2, 2);
    }
    assertThat(parts.history.rebalances("billing")).hasSize(256);
    assertThat(ReportValue.of(parts.reporter().facts(null)).text())
        .contains("Rebalance 300: the test forced it");
  }

  @Test
  void historyAndReportOfALargeGroupStayBounded() throws IOException {
    for (int members = 20; members <= 200; members += 60) {
      rebalanceWith(members, PARTITIONS);
      if (members == 80) {
        time.brokerTime().advance(Duration.ofDays(7).toMillis());
      }
    }
    Report early = ReportValue.of(parts.reporter().facts(null));
    if (System.getProperty("timeline") != null) {
      Files.writeString(Path.of(System.getProperty("timeline") + ".large.html"), early.html());
    }
    assertThat(early.text()).contains("200 members").hasSizeLessThan(1500);

    for (int i = 0; i < 70; i++) {
      rebalanceWith(200, PARTITIONS);
    }
    List<Rebalance> kept = parts.history.rebalances("billing");
    Rebalance last = kept.get(kept.size() - 1);
    assertThat(kept).hasSizeBetween(40, 55);
    assertThat(last.pauses()).hasSize(PARTITIONS);
    assertThat(last.slowestMember().map(Member::clientId)).hasValue("worker-199");
    // From the first member's join, through 199 more, to its own assignment.
    assertThat(last.longestPause()).isEqualTo(Duration.ofMillis(200));
    assertThat(ReportValue.of(parts.reporter().facts(null)).html().length()).isLessThan(10_000_000);
  }

  /** Members act a millisecond apart, the new ones first. */
  private void rebalanceWith(int members, int partitions) {
    time.pass(300);
    if (members == memberIds.size()) {
      group.forceRebalance();
    }
    List<String> known = List.copyOf(memberIds.keySet());
    parts.domain.groups().holdRebalance("billing");
    IntStream.range(known.size(), members).forEach(i -> join("worker-" + i));
    known.forEach(this::join);
    parts.domain.groups().releaseRebalance("billing");

    List<String> ids = List.copyOf(memberIds.values());
    var assignments = new ArrayList<SyncGroupRequestData.SyncGroupRequestAssignment>();
    for (int i = 0; i < members; i++) {
      List<TopicPartition> share =
          IntStream.range(i * partitions / members, (i + 1) * partitions / members)
              .mapToObj(index -> new TopicPartition("orders", index))
              .toList();
      assignments.add(
          new SyncGroupRequestData.SyncGroupRequestAssignment()
              .setMemberId(ids.get(i))
              .setAssignment(
                  Utils.toArray(
                      ConsumerProtocol.serializeAssignment(
                          new ConsumerPartitionAssignor.Assignment(share)))));
    }
    memberIds.forEach(
        (clientId, id) -> {
          group.sync(
              new SyncGroupRequestData()
                  .setMemberId(id)
                  .setGenerationId(generation)
                  .setAssignments(assignments),
              caller(clientId),
              answer -> {});
          time.pass(1);
        });
    assertThat(group.isStable()).isTrue();
  }

  private void join(String clientId) {
    var request =
        new JoinGroupRequestData()
            .setGroupId("billing")
            .setMemberId(memberIds.computeIfAbsent(clientId, key -> ""))
            .setProtocolType("consumer")
            .setSessionTimeoutMs(45_000)
            .setRebalanceTimeoutMs(300_000);
    request
        .protocols()
        .add(
            new JoinGroupRequestData.JoinGroupRequestProtocol()
                .setName("range")
                .setMetadata(
                    Utils.toArray(
                        ConsumerProtocol.serializeSubscription(
                            new ConsumerPartitionAssignor.Subscription(List.of("orders"))))));
    group.join(
        request,
        caller(clientId),
        answer -> {
          memberIds.put(clientId, answer.memberId());
          generation = answer.generationId();
        });
    time.pass(1);
  }

  private static Caller caller(String clientId) {
    return new Caller(new Peer(0, InetAddress.getLoopbackAddress()), clientId, (short) 3);
  }
}
