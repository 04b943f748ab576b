package dev.embeddedbroker.internal.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.log.TransactionEnd;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The transaction coordinator. Its state belongs to the cluster and not to a node, so a transaction
 * outlives any move of its coordinator.
 */
public final class Transactions {
  private final Map<String, Transaction> byId = new LinkedHashMap<>();
  private final ProducerIds producerIds = new ProducerIds();
  private final Cluster cluster;
  private final Configs configs;
  private final Features features;
  private final BrokerTime time;

  public Transactions(Cluster cluster, Configs configs, Features features, BrokerTime time) {
    this.cluster = cluster;
    this.configs = configs;
    this.features = features;
    this.time = time;
  }

  public Markers markers() {
    return new Markers(cluster, time);
  }

  public TransactionVerifier verifier() {
    return new TransactionVerifier(this, cluster, configs.broker(), time);
  }

  /** An identity for a producer that is only idempotent. */
  public ProducerEpoch newProducer() {
    return producerIds.next();
  }

  /**
   * Makes the caller the one owner of the id, and aborts what the last owner left open.
   *
   * @param claimed what the caller holds now, or null if it has just started
   */
  public ProducerEpoch initialize(
      String id, @Nullable ProducerEpoch claimed, int timeoutMillis, int nodeId) {
    requireName(id);
    if (timeoutMillis <= 0
        || timeoutMillis > configs.broker().getInt("transaction.max.timeout.ms")) {
      throw new Refusal(ErrorCode.INVALID_TRANSACTION_TIMEOUT);
    }
    requireWritableAt(id, nodeId);
    Transaction transaction = byId.get(id);
    if (transaction == null) {
      transaction =
          new Transaction(
              id,
              producerIds.next(),
              timeoutMillis,
              producerIds,
              markers(),
              new TransactionLog(cluster, features, time));
      byId.put(id, transaction);
    } else {
      if (claimed != null) {
        transaction.requireProducerId(claimed);
      }
      if (transaction.isOpen()) {
        fence(transaction);
        if (configs.kafkaDefaults()) {
          throw new Refusal(ErrorCode.CONCURRENT_TRANSACTIONS);
        }
      }
      transaction.reinitialize(claimed, timeoutMillis);
    }
    transaction.store(TransactionProtocol.V1);
    awaitExpiry(transaction);
    return transaction.producer();
  }

  /** Adds partitions to the producer's transaction, which begins with the first of them. */
  public void add(
      String id, ProducerEpoch producer, Collection<PartitionId> partitions, int nodeId) {
    requireWritableAt(id, nodeId);
    Transaction transaction = known(id);
    transaction.requireOwner(producer);
    if (!transaction.isOpen()) {
      time.schedule(transaction, transaction.timeoutMillis(), () -> fence(transaction));
    }
    boolean changes = !transaction.isOpen() || !partitions.stream().allMatch(transaction::includes);
    transaction.add(partitions, time.now());
    if (changes) {
      transaction.store(protocol());
    }
  }

  /** Refuses a partition that is not in the producer's open transaction. */
  public void verify(String id, ProducerEpoch producer, PartitionId partition, int nodeId) {
    requireCoordinator(id, nodeId);
    Transaction transaction = known(id);
    transaction.requireOwner(producer);
    if (!transaction.includes(partition)) {
      throw new Refusal(ErrorCode.TRANSACTION_ABORTABLE);
    }
  }

  /** Writes the markers, and returns the identity for the producer's next transaction. */
  public ProducerEpoch end(
      String id,
      ProducerEpoch producer,
      TransactionEnd end,
      TransactionProtocol protocol,
      int nodeId) {
    requireWritableAt(id, nodeId);
    Transaction transaction = known(id);
    if (transaction.end(producer, end, protocol, time.now())) {
      awaitExpiry(transaction);
    }
    return transaction.producer();
  }

  public TransactionView describe(String id, int nodeId) {
    requireCoordinator(id, nodeId);
    Transaction transaction = byId.get(id);
    if (transaction == null) {
      throw new Refusal(ErrorCode.TRANSACTIONAL_ID_NOT_FOUND);
    }
    return transaction.view();
  }

  public List<TransactionView> coordinatedBy(int nodeId) {
    return byId.values().stream()
        .filter(each -> cluster.homeOf(InternalTopic.TRANSACTIONS, each.id()).leader() == nodeId)
        .map(Transaction::view)
        .toList();
  }

  public List<TransactionView> open() {
    return byId.values().stream().filter(Transaction::isOpen).map(Transaction::view).toList();
  }

  /** Aborts the open transactions of the chosen ids as their time-out would. */
  public void abortOpen(Predicate<String> chosen) {
    byId.values().stream()
        .filter(each -> each.isOpen() && chosen.test(each.id()))
        .toList()
        .forEach(this::fence);
  }

  private void fence(Transaction transaction) {
    transaction.fence(protocol());
    awaitExpiry(transaction);
  }

  private TransactionProtocol protocol() {
    return features.level("transaction.version") >= 2
        ? TransactionProtocol.V2
        : TransactionProtocol.V1;
  }

  // An id has one timer: its time-out while a transaction is open, and its expiry otherwise.
  private void awaitExpiry(Transaction transaction) {
    time.schedule(
        transaction,
        configs.broker().getInt("transactional.id.expiration.ms"),
        () -> {
          transaction.expire();
          byId.remove(transaction.id());
        });
  }

  private Transaction known(String id) {
    Transaction transaction = byId.get(id);
    if (transaction == null) {
      throw new Refusal(ErrorCode.INVALID_PRODUCER_ID_MAPPING);
    }
    return transaction;
  }

  private void requireWritableAt(String id, int nodeId) {
    requireName(id);
    cluster.requireCoordinatorToWrite(InternalTopic.TRANSACTIONS, id, nodeId);
  }

  private void requireCoordinator(String id, int nodeId) {
    requireName(id);
    cluster.requireCoordinator(InternalTopic.TRANSACTIONS, id, nodeId);
  }

  private static void requireName(String id) {
    if (id.isEmpty()) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
  }
}
