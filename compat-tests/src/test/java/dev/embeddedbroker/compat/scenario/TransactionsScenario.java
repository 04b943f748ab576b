package dev.embeddedbroker.compat.scenario;

import static dev.embeddedbroker.compat.scenario.Scene.get;
import static dev.embeddedbroker.compat.scenario.Scene.poll;
import static dev.embeddedbroker.compat.scenario.Scene.values;
import static dev.embeddedbroker.compat.scenario.Scene.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@EmbeddedBroker
class TransactionsScenario {
  private Scene scene;
  private String topic;
  private String id;
  private TopicPartition partition;

  @BeforeEach
  void setUp(Broker broker) {
    scene = new Scene(broker);
    topic = scene.topic("payments", 1);
    id = scene.name("payer");
    partition = new TopicPartition(topic, 0);
  }

  @AfterEach
  void tearDown() throws Exception {
    scene.close();
  }

  @Test
  void readCommittedWaitsForOpenTransactionsAndSkipsAbortedOnes() {
    var producer = producer();
    begin(producer, "aborted");
    scene.send(topic, 0, "plain");
    var committed = reader("read_committed");
    assertThat(committed.endOffsets(List.of(partition))).containsEntry(partition, 0L);
    assertThat(values(poll(reader("read_uncommitted"), 2))).containsExactly("aborted", "plain");

    producer.abortTransaction();
    begin(producer, "committed");
    assertThat(values(poll(committed, 1))).containsExactly("plain");
    producer.commitTransaction();

    assertThat(poll(committed, 1))
        .extracting(ConsumerRecord::value, ConsumerRecord::offset)
        .containsExactly(tuple("committed", 3L));
  }

  @Test
  void aNewProducerFencesTheOldOneAndAbortsItsTransaction() {
    var zombie = producer();
    begin(zombie, "from the zombie");

    var successor = producer();

    assertThatThrownBy(zombie::commitTransaction).isInstanceOf(ProducerFencedException.class);
    begin(successor, "from the successor");
    successor.commitTransaction();
    assertThat(values(poll(reader("read_committed"), 1))).containsExactly("from the successor");
  }

  @Test
  void anOperatorFencesAProducer() {
    var producer = producer();
    begin(producer, "unfinished");

    get(scene.admin().fenceProducers(List.of(id)).all());

    assertThat(describe().state()).isEqualTo(TransactionState.EMPTY);
    assertThatThrownBy(() -> get(producer.send(new ProducerRecord<>(topic, "more"))))
        .isInstanceOf(InvalidProducerEpochException.class);
  }

  @Test
  void aTransactionThatTimesOutIsAborted() {
    var producer = producer("transaction.timeout.ms", 1000);
    begin(producer, "too slow");
    scene.send(topic, 0, "behind it");

    assertThat(values(poll(reader("read_committed"), 1))).containsExactly("behind it");

    waitUntil(() -> describe().state() == TransactionState.COMPLETE_ABORT);
    assertThatThrownBy(producer::commitTransaction).isInstanceOf(InvalidTxnStateException.class);
  }

  @Test
  void anOperatorFindsAndAbortsAnOpenTransaction() {
    begin(producer(), "stuck");
    scene.send(topic, 0, "behind it");
    var open = new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
    assertThat(get(scene.admin().listTransactions(open).all()))
        .extracting(TransactionListing::transactionalId)
        .contains(id);
    assertThat(describe().topicPartitions()).containsExactly(partition);
    ProducerState stuck =
        get(scene.admin().describeProducers(List.of(partition)).partitionResult(partition))
            .activeProducers()
            .stream()
            .filter(each -> each.currentTransactionStartOffset().isPresent())
            .findFirst()
            .orElseThrow();

    get(
        scene
            .admin()
            .abortTransaction(
                new AbortTransactionSpec(
                    partition, stuck.producerId(), (short) stuck.producerEpoch(), 0))
            .all());

    assertThat(values(poll(reader("read_committed"), 1))).containsExactly("behind it");
  }

  private KafkaProducer<String, String> producer(Object... settings) {
    var producer =
        scene.producer(
            Stream.concat(
                    Stream.of("transactional.id", id, "retry.backoff.ms", 10), Stream.of(settings))
                .toArray());
    producer.initTransactions();
    return producer;
  }

  private void begin(KafkaProducer<String, String> producer, String value) {
    producer.beginTransaction();
    get(producer.send(new ProducerRecord<>(topic, value)));
  }

  private KafkaConsumer<String, String> reader(String isolation) {
    var consumer = scene.consumer("isolation.level", isolation);
    consumer.assign(List.of(partition));
    return consumer;
  }

  private TransactionDescription describe() {
    return get(scene.admin().describeTransactions(List.of(id)).description(id));
  }
}
