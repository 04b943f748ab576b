package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ScriptedProducer.fetch;
import static dev.embeddedbroker.compat.wire.ScriptedProducer.init;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import java.util.List;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.message.ListTransactionsResponseData;

class TransactionCoordinatorWireTest {
  @WireCase(Api.INIT_PRODUCER_ID)
  void newProducers(Wire wire) {
    String id = wire.transactionalId("t");
    wire.eventually(init(null), (InitProducerIdResponseData r) -> r.errorCode() == 0);
    wire.call(init(null).setTransactionTimeoutMs(-1));
    wire.call(init(""));
    wire.call(init(id).setTransactionTimeoutMs(0));
    wire.call(init(id).setTransactionTimeoutMs(900_001));
    wire.call(init(id).setTransactionTimeoutMs(900_000));
    wire.call(init(id));
  }

  @WireCase(value = Api.INIT_PRODUCER_ID, from = 3)
  void epochBumps(Wire wire) {
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(producer.bump());
    wire.call(producer.bump());
    wire.call(producer.atEpoch(1).bump());
    wire.call(producer.bump());
    wire.call(producer.atEpoch(9).bump());
    wire.call(producer.atEpoch(-1).bump());
    wire.call(producer.atEpoch(2).withWrongProducerId().bump());
    wire.call(init(producer.id()));
    wire.call(producer.atEpoch(2).bump());
    wire.call(producer.named(wire.transactionalId("forgotten")).atEpoch(7).bump());
    wire.call(producer.named(null).bump());
    producer.compareState();
  }

  @WireCase(value = Api.INIT_PRODUCER_ID, from = 5, on = Brokers.KafkaDefaults.class)
  void kafkaAsksTheNewProducerToRetry(Wire wire) {
    TestTopic topic = wire.createTopic("out", 1);
    var old = ScriptedProducer.start(wire, "t");
    wire.call(old.record(topic, 0));
    wire.call(init(old.id()));
    old.compareState();
    wire.call(init(old.id()));
  }

  @WireCase(value = Api.INIT_PRODUCER_ID, from = 4)
  void takingOverAnOpenTransaction(Wire wire) {
    TestTopic topic = wire.createTopic("out", 1);
    var old = ScriptedProducer.start(wire, "t");
    wire.call(old.record(topic, 0));
    wire.eventually(init(old.id()), TransactionCoordinatorWireTest::isFinal);
    wire.call(old.record(topic, 1));
    wire.call(old.commit());
    var current = old.atEpoch(2);
    wire.call(current.record(topic, 0));
    wire.eventually(current.bump(), TransactionCoordinatorWireTest::isFinal);
    wire.call(fetch(topic, 0, 1));
  }

  @WireCase(Api.ADD_PARTITIONS_TO_TXN)
  void addingPartitions(Wire wire) {
    String topic = wire.createTopic("out", 3).name();
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(producer.add(topic, 0, 3));
    wire.call(producer.add(wire.name("missing"), 0));
    wire.call(producer.named("").add(topic, 0));
    wire.call(producer.named(wire.transactionalId("unknown")).add(topic, 0));
    wire.call(producer.withWrongProducerId().add(topic, 0));
    wire.call(producer.atEpoch(1).add(topic, 0));
    producer.compareState();
    wire.call(producer.add(topic));
    producer.compareState();
    wire.call(producer.add(topic, 0, 0));
    wire.call(producer.add(topic, 0, 2));
    wire.call(producer.add("__transaction_state", 100_000));
    producer.compareState();
    producer.end(producer.abort());
  }

  @WireCase(value = Api.ADD_PARTITIONS_TO_TXN, from = 4)
  void verifyingPartitions(Wire wire) {
    String topic = wire.createTopic("out", 2).name();
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(producer.add(topic, 0));
    for (var asking : List.of(producer, producer.atEpoch(1), producer.withWrongProducerId())) {
      AddPartitionsToTxnRequestData request = asking.add(topic, 0, 1);
      request.transactions().forEach(each -> each.setVerifyOnly(true));
      wire.call(request);
    }
    producer.compareState();
    producer.end(producer.abort());
  }

  @WireCase(Api.ADD_OFFSETS_TO_TXN)
  void addingOffsets(Wire wire) {
    String group = wire.group("g");
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(producer.named("").addOffsets(group));
    wire.call(producer.named(wire.transactionalId("unknown")).addOffsets(group));
    wire.call(producer.withWrongProducerId().addOffsets(group));
    wire.call(producer.atEpoch(1).addOffsets(group));
    wire.call(producer.addOffsets(group));
    wire.call(producer.addOffsets(""));
    producer.compareState();
    producer.end(producer.abort());
  }

  @WireCase(Api.END_TXN)
  void endingAndRetrying(Wire wire) {
    TestTopic topic = wire.createTopic("out", 1);
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(producer.commit());
    wire.call(producer.named("").commit());
    wire.call(producer.named(wire.transactionalId("unknown")).commit());
    wire.call(producer.record(topic, 0));
    wire.call(producer.withWrongProducerId().commit());
    wire.call(producer.atEpoch(1).commit());
    producer.end(producer.commit());
    wire.call(producer.commit());
    wire.call(producer.abort());

    var next = wire.version() >= 5 ? producer.atEpoch(1) : producer;
    wire.call(next.record(topic, wire.version() >= 5 ? 0 : 1));
    next.end(next.abort());
    wire.call(next.abort());
    wire.call(next.commit());
    wire.call(fetch(topic, 0, 1));
  }

  @WireCase(value = Api.END_TXN, from = 4)
  void endingWhatNeverBegan(Wire wire) {
    var producer = ScriptedProducer.start(wire, "t");
    producer.end(producer.abort());
    producer.end(producer.atEpoch(1).commit());
    producer.end(producer.atEpoch(1).abort());
    producer.end(producer.abort());
    wire.call(producer.atEpoch(1).bump());
    wire.call(producer.atEpoch(1).abort());
  }

  @WireCase(value = Api.END_TXN, from = 4)
  void endingAfterTheTimeout(Wire wire) {
    TestTopic topic = wire.createTopic("out", 1);
    var producer = ScriptedProducer.start(wire, wire.transactionalId("t"), 1);
    wire.call(producer.add(topic.name(), 0), 3);
    producer.awaitState("CompleteAbort"::equals);
    wire.call(producer.record(topic, 0));
    wire.call(producer.commit());
    wire.call(producer.abort());
    wire.call(producer.bump());
    wire.call(fetch(topic, 0, 1));
  }

  @WireCase(Api.DESCRIBE_TRANSACTIONS)
  void describing(Wire wire) {
    String topic = wire.createTopic("out", 2).name();
    var idle = ScriptedProducer.start(wire, "idle");
    var busy = ScriptedProducer.start(wire, "busy");
    wire.call(busy.add(topic, 1, 0));
    wire.call(
        new DescribeTransactionsRequestData()
            .setTransactionalIds(
                List.of(busy.id(), "", wire.transactionalId("unknown"), idle.id(), busy.id())));
    wire.call(new DescribeTransactionsRequestData());
    busy.end(busy.commit());
  }

  @WireCase(Api.LIST_TRANSACTIONS)
  void listing(Wire wire) {
    String topic = wire.createTopic("out", 1).name();
    var idle = ScriptedProducer.start(wire, "idle");
    var busy = ScriptedProducer.start(wire, "busy");
    wire.call(busy.add(topic, 0));
    wire.settle(
        new ListTransactionsRequestData(), (ListTransactionsResponseData r) -> r.errorCode() == 0);
    for (var request :
        List.of(
            new ListTransactionsRequestData(),
            new ListTransactionsRequestData()
                .setStateFilters(List.of("Ongoing", "Dead", "empty", "empty")),
            new ListTransactionsRequestData().setStateFilters(List.of("Nonsense")),
            new ListTransactionsRequestData().setProducerIdFilters(List.of(idle.producerId())),
            new ListTransactionsRequestData().setDurationFilter(3_600_000),
            new ListTransactionsRequestData().setTransactionalIdPattern(".*-busy"),
            new ListTransactionsRequestData().setTransactionalIdPattern("busy"),
            new ListTransactionsRequestData().setTransactionalIdPattern(""),
            new ListTransactionsRequestData().setTransactionalIdPattern("("))) {
      wire.callForOwnEntries(request);
    }
    busy.end(busy.abort());
  }

  private static boolean isFinal(InitProducerIdResponseData response) {
    return response.errorCode() != ErrorCode.CONCURRENT_TRANSACTIONS.code();
  }
}
