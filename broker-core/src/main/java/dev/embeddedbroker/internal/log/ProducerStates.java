package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one partition remembers of each idempotent producer, to tell a retry from a gap. */
public final class ProducerStates {
  private static final int BATCHES_REMEMBERED = 5;

  private final Map<Long, State> byProducer = new HashMap<>();

  /** Returns the earlier append that this batch repeats, or null if it is the next in line. */
  public @Nullable Appended checkSequence(Batch batch) {
    State state = byProducer.get(batch.producerId());
    if (state == null) {
      return null;
    }
    if (batch.producerEpoch() < state.epoch) {
      throw new Refusal(ErrorCode.INVALID_PRODUCER_EPOCH);
    }
    int expected = 0;
    if (batch.producerEpoch() == state.epoch && !state.recent.isEmpty()) {
      for (Appended earlier : state.recent) {
        if (earlier.baseSequence == batch.baseSequence()
            && earlier.lastSequence == batch.lastSequence()) {
          return earlier;
        }
      }
      expected = (state.recent.getLast().lastSequence + 1) & Integer.MAX_VALUE;
    }
    if (batch.baseSequence() != expected) {
      throw new Refusal(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER);
    }
    return null;
  }

  void appended(Batch batch) {
    if (batch.producerId() < 0) {
      return;
    }
    State state = byProducer.computeIfAbsent(batch.producerId(), id -> new State());
    if (batch.producerEpoch() != state.epoch) {
      state.epoch = batch.producerEpoch();
      state.recent.clear();
    }
    if (!batch.isControl()) {
      if (state.recent.size() == BATCHES_REMEMBERED) {
        state.recent.removeFirst();
      }
      state.recent.add(
          new Appended(
              batch.baseSequence(),
              batch.lastSequence(),
              batch.baseOffset(),
              batch.maxTimestamp()));
    }
  }

  /** Where a batch went. */
  public record Appended(int baseSequence, int lastSequence, long baseOffset, long timestamp) {}

  private static final class State {
    final ArrayDeque<Appended> recent = new ArrayDeque<>(BATCHES_REMEMBERED);
    short epoch = -1;
  }
}
