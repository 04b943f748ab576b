package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.jspecify.annotations.Nullable;

/** What one partition remembers of each idempotent producer, to tell a retry from a gap. */
public final class ProducerStates {
  private static final int BATCHES_REMEMBERED = 5;

  private final Map<Long, State> byProducer = new HashMap<>();
  private final Map<Long, Opening> openings = new HashMap<>();

  /** Returns the earlier append that this batch repeats, or null if it is the next in line. */
  public @Nullable Appended checkSequence(Batch batch) {
    if (batch.producerId() < 0) {
      return null;
    }
    State state = byProducer.get(batch.producerId());
    Appended earlier = state == null ? null : state.repeatedBy(batch);
    if (earlier != null) {
      return earlier;
    }
    checkEpoch(batch.producerId(), batch.producerEpoch());
    if (!opensInOrder(batch, state) || (state != null && !state.isFollowedBy(batch))) {
      throw new Refusal(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER);
    }
    if (state != null && state.inTransaction && !batch.isTransactional()) {
      throw new Refusal(ErrorCode.INVALID_TXN_STATE);
    }
    return null;
  }

  /** Refuses a producer that this partition has seen with a later epoch. */
  public void checkEpoch(long producerId, short epoch) {
    State state = byProducer.get(producerId);
    if (state != null && epoch < state.epoch) {
      throw new Refusal(ErrorCode.INVALID_PRODUCER_EPOCH);
    }
  }

  /** Refuses a marker from a producer or a coordinator that another has replaced. */
  public void checkMarker(long producerId, short epoch, int coordinatorEpoch) {
    checkEpoch(producerId, epoch);
    State state = byProducer.get(producerId);
    if (coordinatorEpoch < (state == null ? -1 : state.coordinatorEpoch)) {
      throw new Refusal(ErrorCode.TRANSACTION_COORDINATOR_FENCED);
    }
  }

  public boolean isInTransaction(long producerId, short epoch) {
    State state = byProducer.get(producerId);
    return state != null && state.inTransaction && state.epoch == epoch;
  }

  /**
   * Notes a batch that would open a transaction here. If it is refused and sent again, the batches
   * in flight behind it must not overtake it.
   */
  public void noteOpening(long producerId, Opening opening) {
    openings.merge(producerId, opening, Opening::earliest);
  }

  /** Whether compaction must keep the batch's header, as the last that its producer wrote. */
  public boolean isLastOfItsProducer(Batch batch) {
    State state = byProducer.get(batch.producerId());
    if (state == null) {
      return false;
    }
    return state.recent.isEmpty()
        ? batch.isControl() && batch.producerEpoch() == state.epoch
        : state.recent.getLast().baseOffset == batch.baseOffset();
  }

  public List<Active> active() {
    List<Active> active = new ArrayList<>();
    new TreeMap<>(byProducer)
        .forEach(
            (id, state) ->
                active.add(
                    new Active(
                        id,
                        state.epoch,
                        state.lastSequence(),
                        state.lastTimestamp,
                        state.coordinatorEpoch)));
    return active;
  }

  /**
   * Forgets the producers that have no open transaction and have not written since the given time.
   * Returns when the longest idle of the rest last wrote.
   */
  public OptionalLong forgetIdleSince(long brokerTime) {
    byProducer.values().removeIf(state -> !state.inTransaction && state.lastWrite <= brokerTime);
    openings.values().removeIf(opening -> opening.seenAt <= brokerTime);
    return byProducer.values().stream()
        .filter(state -> !state.inTransaction)
        .mapToLong(state -> state.lastWrite)
        .min();
  }

  void appended(Batch batch) {
    if (batch.producerId() < 0) {
      return;
    }
    byProducer.computeIfAbsent(batch.producerId(), id -> new State()).add(batch);
    if (batch.isTransactional()) {
      openings.remove(batch.producerId());
    }
  }

  private boolean opensInOrder(Batch batch, @Nullable State state) {
    Opening opening = openings.isEmpty() ? null : openings.get(batch.producerId());
    if (opening == null) {
      return true;
    }
    boolean first = state == null || state.recent.isEmpty();
    return batch.baseSequence() <= (opening.startsAtZero && first ? 0 : opening.sequence);
  }

  /** Where a batch went. */
  public record Appended(int baseSequence, int lastSequence, long baseOffset, long timestamp) {}

  /** A producer as DescribeProducers shows it. */
  public record Active(
      long producerId, short epoch, int lastSequence, long lastTimestamp, int coordinatorEpoch) {}

  /**
   * A try at the first batch of a transaction.
   *
   * @param startsAtZero whether the producer has a new epoch, and so a new sequence, for each
   *     transaction
   */
  public record Opening(short epoch, int sequence, boolean startsAtZero, long seenAt) {
    private Opening earliest(Opening next) {
      return next.epoch > epoch || (next.epoch == epoch && next.sequence < sequence) ? next : this;
    }
  }

  private static final class State {
    final ArrayDeque<Appended> recent = new ArrayDeque<>(BATCHES_REMEMBERED);
    short epoch = -1;
    int coordinatorEpoch = -1;
    long lastTimestamp;
    long lastWrite;
    boolean inTransaction;

    int lastSequence() {
      return recent.isEmpty() ? -1 : recent.getLast().lastSequence;
    }

    @Nullable Appended repeatedBy(Batch batch) {
      if (batch.producerEpoch() == epoch) {
        for (Appended earlier : recent) {
          if (earlier.baseSequence == batch.baseSequence()
              && earlier.lastSequence == batch.lastSequence()) {
            return earlier;
          }
        }
      }
      return null;
    }

    boolean isFollowedBy(Batch batch) {
      int next = batch.producerEpoch() == epoch ? (lastSequence() + 1) & Integer.MAX_VALUE : 0;
      return epoch == -1 || batch.baseSequence() == next;
    }

    void add(Batch batch) {
      if (batch.producerEpoch() != epoch) {
        epoch = batch.producerEpoch();
        recent.clear();
      }
      lastTimestamp = batch.maxTimestamp();
      lastWrite = batch.bornAt();
      inTransaction = batch.isTransactional() && !batch.isControl();
      if (batch.isControl()) {
        coordinatorEpoch =
            EndTransactionMarker.deserialize(batch.decoded().iterator().next()).coordinatorEpoch();
        return;
      }
      if (recent.size() == BATCHES_REMEMBERED) {
        recent.removeFirst();
      }
      recent.add(
          new Appended(
              batch.baseSequence(), batch.lastSequence(), batch.baseOffset(), lastTimestamp));
    }
  }
}
