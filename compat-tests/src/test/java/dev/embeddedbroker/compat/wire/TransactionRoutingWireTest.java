package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeProducersResponseData;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;

class TransactionRoutingWireTest {
  @WireCase(value = Api.END_TXN, from = 5, on = Brokers.ThreeNodes.class)
  void onlyTheCoordinatorServesATransactionalId(Wire wire) {
    TestTopic topic = wire.createTopic("out", List.of(List.of(0)));
    String id = wire.transactionalId("t");
    String group = wire.group("g");
    Link other = wire.connect((wire.awaitTransactionCoordinator(id) + 1) % 3);
    var producer = new ScriptedProducer(wire, id, 0, 0);
    other.call(ScriptedProducer.init(id));
    other.call(producer.add(topic.name(), 0), 3);
    other.call(producer.add(topic.name(), 0), 5);
    other.call(producer.addOffsets(group));
    other.call(producer.commit());
    other.call(new DescribeTransactionsRequestData().setTransactionalIds(List.of(id)));
    wire.connect((wire.awaitGroupCoordinator(group) + 1) % 3)
        .call(producer.offsets(group, topic, 0, 1));
  }

  @WireCase(value = Api.WRITE_TXN_MARKERS, from = 2, on = Brokers.ThreeNodes.class)
  void followersDescribeProducersButTakeNoMarkers(Wire wire) {
    TestTopic topic = wire.createTopic("out", List.of(List.of(0, 1)));
    var producer = new ScriptedProducer(wire, wire.transactionalId("t"), 0, 0);
    DescribeProducersRequestData describe = ScriptedProducer.producersOf(topic.name(), 0);
    wire.connect(1)
        .eventually(
            describe,
            (DescribeProducersResponseData r) ->
                r.topics().get(0).partitions().get(0).errorCode() == 0);
    wire.connect(2).call(describe);
    for (int node = 1; node <= 2; node++) {
      Link link = wire.connect(node);
      link.call(producer.abortMarker(0, topic.name(), 0));
      link.call(producer.record(topic, 0));
    }
  }
}
