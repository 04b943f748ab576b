package dev.embeddedbroker.simulation;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Requests;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * Writes small transactions, by either version of the protocol, and starts afresh after any error
 * that it cannot retry.
 */
final class TransactionalProducer extends Actor {
  private final String id;
  private final boolean bumpsEpoch;
  private final Map<Integer, Integer> sequences = new HashMap<>();
  private final ArrayDeque<Runnable> plan = new ArrayDeque<>();
  private long producerId = -1;
  private short epoch;

  TransactionalProducer(Simulation sim, String id) {
    super(sim);
    this.id = id;
    bumpsEpoch = random.nextBoolean();
  }

  @Override
  void act() {
    if (plan.isEmpty() && producerId < 0) {
      plan.add(this::initialize);
    } else if (plan.isEmpty() && sim.hasFaults()) {
      planTransaction();
    }
    if (!plan.isEmpty()) {
      plan.element().run();
    }
  }

  private void planTransaction() {
    int transaction = sim.ledger.begin();
    for (int number = random.nextInt(3); number >= 0; number--) {
      int partition = random.nextInt(Simulation.OUTPUT_PARTITIONS);
      String value = transaction + ":" + number;
      if (!bumpsEpoch) {
        plan.add(() -> addPartition(partition));
      }
      plan.add(() -> write(partition, value));
    }
    boolean commit = random.nextInt(3) > 0;
    plan.add(() -> end(transaction, commit));
  }

  private void initialize() {
    send(
        coordinator(InternalTopic.TRANSACTIONS, id),
        new InitProducerIdRequestData()
            .setTransactionalId(id)
            .setTransactionTimeoutMs(Simulation.TIMEOUT),
        5,
        (InitProducerIdResponseData response) -> {
          if (succeeded(response.errorCode(), response)) {
            become(response.producerId(), response.producerEpoch());
          }
        });
  }

  private void addPartition(int partition) {
    AddPartitionsToTxnRequestData request =
        new AddPartitionsToTxnRequestData()
            .setV3AndBelowTransactionalId(id)
            .setV3AndBelowProducerId(producerId)
            .setV3AndBelowProducerEpoch(epoch);
    request
        .v3AndBelowTopics()
        .add(
            new AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic()
                .setName(Simulation.OUTPUT)
                .setPartitions(List.of(partition)));
    send(
        coordinator(InternalTopic.TRANSACTIONS, id),
        request,
        3,
        (AddPartitionsToTxnResponseData response) ->
            succeeded(
                response
                    .resultsByTopicV3AndBelow()
                    .find(Simulation.OUTPUT)
                    .resultsByPartition()
                    .find(partition)
                    .partitionErrorCode(),
                response));
  }

  private void write(int partition, String value) {
    MemoryRecords records =
        MemoryRecords.withTransactionalRecords(
            Compression.NONE,
            producerId,
            epoch,
            sequences.getOrDefault(partition, 0),
            new SimpleRecord(1, value.getBytes(StandardCharsets.UTF_8)));
    send(
        sim.cluster.partition(Simulation.OUTPUT, partition).leader(),
        Requests.produce(Simulation.OUTPUT, partition, records).setTransactionalId(id),
        bumpsEpoch ? 12 : 11,
        (ProduceResponseData response) -> {
          if (succeeded(Requests.resultOf(response).errorCode(), response)) {
            sequences.merge(partition, 1, Integer::sum);
            sim.ledger.acknowledged.put(
                value, new Ledger.Place(partition, Requests.resultOf(response).baseOffset()));
          }
        });
  }

  private void end(int transaction, boolean commit) {
    if (commit) {
      sim.ledger.fates.put(transaction, Ledger.Fate.COMMIT_ASKED);
    }
    send(
        coordinator(InternalTopic.TRANSACTIONS, id),
        new EndTxnRequestData()
            .setTransactionalId(id)
            .setProducerId(producerId)
            .setProducerEpoch(epoch)
            .setCommitted(commit),
        bumpsEpoch ? 5 : 4,
        (EndTxnResponseData response) -> {
          if (succeeded(response.errorCode(), response)) {
            sim.ledger.fates.put(
                transaction, commit ? Ledger.Fate.COMMITTED : Ledger.Fate.NOT_COMMITTED);
            if (bumpsEpoch) {
              become(response.producerId(), response.producerEpoch());
            }
          }
        });
  }

  private void become(long newId, short newEpoch) {
    producerId = newId;
    epoch = newEpoch;
    sequences.clear();
  }

  private boolean succeeded(short code, ApiMessage response) {
    ErrorCode error = ErrorCode.of(code);
    switch (error) {
      case NONE -> plan.remove();
      case PRODUCER_FENCED,
          INVALID_PRODUCER_EPOCH,
          INVALID_TXN_STATE,
          TRANSACTION_ABORTABLE,
          INVALID_PRODUCER_ID_MAPPING -> {
        plan.clear();
        producerId = -1;
      }
      default -> {
        if (!isRetriable(error)) {
          throw unexpected(response);
        }
      }
    }
    return error == ErrorCode.NONE;
  }
}
