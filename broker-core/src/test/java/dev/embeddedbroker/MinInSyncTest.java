package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.loop.Socketless;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.WriteTxnMarkersRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two nodes, both of which must have each record, and node 1 is stopped. */
class MinInSyncTest {
  private final Socketless broker = new Socketless(2, Map.of("min.insync.replicas", "2"));
  private final Partition orders =
      broker
          .domain()
          .cluster()
          .createTopic("orders", List.of(List.of(0, 1)), Map.of())
          .partition(0);

  @BeforeEach
  void stopOneNode() {
    broker.domain().cluster().autoCreateTopic("__consumer_offsets");
    broker.stopNode(1);
  }

  @Test
  void parkedFetchIsAnsweredWhenTheReplicaReturns() {
    Socketless.Link reader = parkBehindAHeldRecord();

    broker.startNode(1);

    assertHasTheRecord(reader);
  }

  @ParameterizedTest
  @CsvSource({"2,orders", "4,''"})
  void parkedFetchIsAnsweredWhenTheMinimumDrops(byte resourceType, String name) {
    Socketless.Link reader = parkBehindAHeldRecord();
    var resource =
        new IncrementalAlterConfigsRequestData.AlterConfigsResource()
            .setResourceType(resourceType)
            .setResourceName(name);
    resource
        .configs()
        .add(
            new IncrementalAlterConfigsRequestData.AlterableConfig()
                .setName("min.insync.replicas")
                .setValue("1"));
    var request = new IncrementalAlterConfigsRequestData();
    request.resources().add(resource);

    call(request, 1);

    assertHasTheRecord(reader);
  }

  @Test
  void markerIsRefusedUntilTheReplicaReturns() {
    var topic =
        new WriteTxnMarkersRequestData.WritableTxnMarkerTopic()
            .setName("orders")
            .setPartitionIndexes(List.of(0));
    var request =
        new WriteTxnMarkersRequestData()
            .setMarkers(
                List.of(
                    new WriteTxnMarkersRequestData.WritableTxnMarker()
                        .setProducerId(7)
                        .setTopics(List.of(topic))));

    assertThat(errorsOf(request, 1)).containsExactly(ErrorCode.NOT_ENOUGH_REPLICAS);
    assertThat(orders.log().endOffset()).isZero();

    broker.startNode(1);

    assertThat(errorsOf(request, 1)).isEmpty();
    assertThat(orders.log().endOffset()).isOne();
  }

  @Test
  void commitIsRefusedUntilTheReplicaReturns() {
    var commit = Requests.commit("billing", "orders", 0, 5);

    assertThat(errorsOf(commit, 8)).containsExactly(ErrorCode.COORDINATOR_NOT_AVAILABLE);
    assertThat(broker.domain().groups().offsets().of("billing")).isEmpty();

    broker.startNode(1);

    assertThat(errorsOf(commit, 8)).isEmpty();
  }

  private Socketless.Link parkBehindAHeldRecord() {
    assertThat(
            errorsOf(
                Requests.produce("orders", 0, new byte[1]).setAcks((short) 1), Requests.PRODUCE))
        .isEmpty();
    Socketless.Link reader = broker.connect(0);
    reader.send(
        Frames.request(
            Requests.fetch("orders", 0, 0, 1000).setMinBytes(1).setMaxWaitMs(60_000),
            Requests.FETCH));
    assertThat(reader.answer()).isNull();
    return reader;
  }

  private static void assertHasTheRecord(Socketless.Link reader) {
    assertThat(reader.answer()).isNotNull();
    FetchResponseData response = Frames.response(reader.answer(), Api.FETCH.key(), Requests.FETCH);
    assertThat(Requests.resultOf(response).highWatermark()).isOne();
    assertThat(Requests.resultOf(response).records().sizeInBytes()).isPositive();
  }

  private Set<ErrorCode> errorsOf(ApiMessage request, int version) {
    return ErrorScanner.errorsIn(call(request, version));
  }

  private ApiMessage call(ApiMessage request, int version) {
    Socketless.Link link = broker.connect(0);
    link.send(Frames.request(request, version));
    return Frames.response(link.answer(), request.apiKey(), version);
  }
}
