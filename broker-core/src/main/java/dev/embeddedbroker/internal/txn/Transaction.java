package dev.embeddedbroker.internal.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.log.TransactionEnd;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One transactional id: the producer that owns it, and its current or latest transaction. */
final class Transaction {
  private static final short NO_EPOCH = -1;

  private final String id;
  private final ProducerIds producerIds;
  private final Markers markers;
  private final TransactionLog log;
  private final Set<PartitionId> partitions = new TreeSet<>();
  private TransactionState state = TransactionState.EMPTY;
  private ProducerEpoch producer;
  // What the owner held before the last change, by which its retry is told from a zombie's request.
  private long previousId = -1;
  private short previousEpoch = NO_EPOCH;
  private int timeoutMillis;
  private long startedAt = -1;

  Transaction(
      String id,
      ProducerEpoch producer,
      int timeoutMillis,
      ProducerIds producerIds,
      Markers markers,
      TransactionLog log) {
    this.log = log;
    this.id = id;
    this.producer = producer;
    this.timeoutMillis = timeoutMillis;
    this.producerIds = producerIds;
    this.markers = markers;
  }

  String id() {
    return id;
  }

  ProducerEpoch producer() {
    return producer;
  }

  int timeoutMillis() {
    return timeoutMillis;
  }

  boolean isOpen() {
    return state == TransactionState.ONGOING;
  }

  boolean includes(PartitionId partition) {
    return partitions.contains(partition);
  }

  TransactionView view() {
    return new TransactionView(
        id, state, producer, timeoutMillis, startedAt, List.copyOf(partitions));
  }

  void requireOwner(ProducerEpoch claimed) {
    if (claimed.id() != producer.id()) {
      throw new Refusal(ErrorCode.INVALID_PRODUCER_ID_MAPPING);
    }
    if (claimed.epoch() != producer.epoch()) {
      throw new Refusal(ErrorCode.PRODUCER_FENCED);
    }
  }

  /** Refuses a producer that asks for a new epoch (KIP-360) under an id that is not this one's. */
  void requireProducerId(ProducerEpoch claimed) {
    if (claimed.id() != producer.id() && !(claimed.id() == previousId && claimed.isExhausted())) {
      throw new Refusal(ErrorCode.PRODUCER_FENCED);
    }
  }

  /** Gives the next epoch to a new producer, or to the owner if it names its own. */
  void reinitialize(@Nullable ProducerEpoch claimed, int newTimeoutMillis) {
    boolean retry = claimed != null && claimed.epoch() != producer.epoch();
    if (claimed != null && retry && claimed.epoch() != previousEpoch) {
      throw new Refusal(ErrorCode.PRODUCER_FENCED);
    }
    moveTo(TransactionState.EMPTY);
    timeoutMillis = newTimeoutMillis;
    startedAt = -1;
    if (!retry) {
      previousEpoch = claimed == null ? NO_EPOCH : producer.epoch();
      producer = producer.isExhausted() ? producerIds.next() : producer.bumped();
    }
  }

  void add(Collection<PartitionId> added, long now) {
    if (!isOpen()) {
      startedAt = now;
    }
    moveTo(TransactionState.ONGOING);
    partitions.addAll(added);
  }

  /** Commits or aborts for the owner. Returns false for a retry, which changes nothing. */
  boolean end(ProducerEpoch claimed, TransactionEnd end, TransactionProtocol protocol, long now) {
    boolean retry;
    if (protocol == TransactionProtocol.V2 && wasBumpedByLastEnd(claimed)) {
      retry = true;
    } else {
      requireOwner(claimed);
      retry = protocol == TransactionProtocol.V1 && !isOpen();
    }
    // A version 2 client cannot know whether a failed write opened a transaction, so it may abort
    // one that never began.
    boolean legal =
        retry
            ? state == TransactionState.completed(end)
            : TransactionState.preparing(end).mayFollow(state);
    if (!legal) {
      throw new Refusal(ErrorCode.INVALID_TXN_STATE);
    }
    if (!retry) {
      startedAt = isOpen() ? startedAt : now;
      complete(end, protocol);
    }
    return !retry;
  }

  /** Aborts the open transaction under a new epoch, so that its producer can do no more in it. */
  void fence(TransactionProtocol protocol) {
    moveTo(TransactionState.PREPARE_EPOCH_FENCE);
    if (protocol == TransactionProtocol.V1) {
      producer = producer.bumped();
      previousEpoch = NO_EPOCH;
    }
    complete(TransactionEnd.ABORT, protocol);
  }

  void expire() {
    moveTo(TransactionState.DEAD);
    store(TransactionProtocol.V1);
  }

  void store(TransactionProtocol protocol) {
    log.write(view(), previousId, protocol);
  }

  private boolean wasBumpedByLastEnd(ProducerEpoch claimed) {
    if (state != TransactionState.COMPLETE_COMMIT && state != TransactionState.COMPLETE_ABORT) {
      return false;
    }
    return claimed.id() == producer.id()
        ? claimed.epoch() + 1 == producer.epoch()
        : claimed.id() == previousId
            && claimed.epoch() == Short.MAX_VALUE - 1
            && producer.epoch() == 0;
  }

  private void complete(TransactionEnd end, TransactionProtocol protocol) {
    moveTo(TransactionState.preparing(end));
    boolean bumps = protocol == TransactionProtocol.V2;
    ProducerEpoch marked = bumps ? producer.bumped() : producer;
    log.write(
        new TransactionView(id, state, marked, timeoutMillis, startedAt, List.copyOf(partitions)),
        previousId,
        protocol);
    markers.writeAll(id, partitions, marked, end, protocol);
    partitions.clear();
    moveTo(TransactionState.completed(end));
    if (bumps) {
      previousEpoch = producer.epoch();
      producer = producer.isExhausted() ? producerIds.next() : marked;
    }
    store(protocol);
  }

  private void moveTo(TransactionState next) {
    if (!next.mayFollow(state)) {
      throw new IllegalStateException(
          "Transaction " + id + " cannot go from " + state + " to " + next);
    }
    state = next;
    previousId = producer.id();
  }
}
