package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.loop.Socketless;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What clients are told while a leader or a coordinator is new, or its replicas are behind. */
class ElectionsTest {
  private static final long LATEST = -1;
  private static final long EARLIEST = -2;

  private final Socketless broker = new Socketless(new BrokerBuilder().nodes(3).kafkaDefaults());
  private final Cluster cluster = broker.domain().cluster();

  @Test
  void topicThatIsCreatedOnFirstUseIsInTheSecondReply() {
    var metadata =
        new MetadataRequestData()
            .setTopics(List.of(new MetadataRequestData.MetadataRequestTopic().setName("orders")));

    assertThat(errorsOf(0, metadata, 12)).containsExactly(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    assertThat(errorsOf(0, metadata, 12)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(bytes = {0, 1})
  void firstCoordinatorIsInTheSecondReply(byte keyType) {
    var find =
        new FindCoordinatorRequestData().setKeyType(keyType).setCoordinatorKeys(List.of("a", "b"));

    assertThat(errorsOf(0, find, 4)).containsExactly(ErrorCode.COORDINATOR_NOT_AVAILABLE);
    assertThat(errorsOf(0, find, 4)).isEmpty();
  }

  @Test
  void newLeaderNamesNoEndUntilItsReplicasHaveWhatCameBefore() {
    Partition orders = orders();
    broker.leadership().pauseReplication(2);
    errorsOf(0, Requests.produce("orders", 0, new byte[1]).setAcks((short) 1), Requests.PRODUCE);
    assertThat(errorsOf(0, listOffsets(LATEST), 5)).isEmpty();

    broker.leadership().moveLeader(orders, 1);

    assertThat(errorsOf(1, listOffsets(LATEST), 5)).containsExactly(ErrorCode.OFFSET_NOT_AVAILABLE);
    assertThat(errorsOf(1, listOffsets(0), 5)).containsExactly(ErrorCode.OFFSET_NOT_AVAILABLE);
    assertThat(errorsOf(1, listOffsets(LATEST), 4)).containsExactly(ErrorCode.LEADER_NOT_AVAILABLE);
    assertThat(errorsOf(1, listOffsets(EARLIEST), 5)).isEmpty();
    broker.leadership().resumeReplication(2);
    assertThat(errorsOf(1, listOffsets(LATEST), 5)).isEmpty();
  }

  @Test
  void newCoordinatorIsLoadingForOneRequestOrOneSecond() {
    orders();
    Partition home = cluster.homeOf(InternalTopic.OFFSETS, "billing");
    var commit = Requests.commit("billing", "orders", 0, 1);
    int first = home.leader();
    assertThat(errorsOf(first, commit, 8)).isEmpty();

    broker.leadership().moveLeader(home, (first + 1) % 3);
    assertThat(errorsOf(first, commit, 8)).containsExactly(ErrorCode.NOT_COORDINATOR);
    assertThat(errorsOf(home.leader(), commit, 8))
        .containsExactly(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
    assertThat(errorsOf(home.leader(), commit, 8)).isEmpty();

    broker.leadership().moveLeader(home, first);
    broker.pass(1000);
    assertThat(errorsOf(first, commit, 8)).isEmpty();
  }

  @Test
  void newTransactionCoordinatorIsLoadingToo() {
    Partition home = cluster.homeOf(InternalTopic.TRANSACTIONS, "shop");
    assertThat(errorsOf(home.leader(), init(), 4)).isEmpty();

    broker.stopNode(home.leader());

    assertThat(errorsOf(home.leader(), init(), 4))
        .containsExactly(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
    assertThat(errorsOf(home.leader(), init(), 4)).isEmpty();
  }

  @Test
  void writeToTheTransactionLogTimesOutWithItsTransaction() {
    int coordinator = cluster.homeOf(InternalTopic.TRANSACTIONS, "shop").leader();
    broker.leadership().pauseReplication((coordinator + 1) % 3);
    Socketless.Link link = broker.connect(coordinator);

    link.send(Frames.request(init(), 4));
    broker.pass(1999);
    assertThat(link.answer()).isNull();
    broker.pass(1);

    assertThat(ErrorScanner.errorsIn(Frames.response(link.answer(), init().apiKey(), 4)))
        .containsExactly(ErrorCode.COORDINATOR_NOT_AVAILABLE);
  }

  private Partition orders() {
    return cluster.createTopic("orders", List.of(List.of(0, 1, 2)), Map.of()).partitions().get(0);
  }

  private static InitProducerIdRequestData init() {
    return new InitProducerIdRequestData().setTransactionalId("shop").setTransactionTimeoutMs(2000);
  }

  private static ListOffsetsRequestData listOffsets(long timestamp) {
    var partition = new ListOffsetsRequestData.ListOffsetsPartition().setTimestamp(timestamp);
    return new ListOffsetsRequestData()
        .setReplicaId(-1)
        .setTopics(
            List.of(
                new ListOffsetsRequestData.ListOffsetsTopic()
                    .setName("orders")
                    .setPartitions(List.of(partition))));
  }

  private Set<ErrorCode> errorsOf(int node, ApiMessage request, int version) {
    Socketless.Link link = broker.connect(node);
    link.send(Frames.request(request, version));
    return ErrorScanner.errorsIn(Frames.response(link.answer(), request.apiKey(), version));
  }
}
