package dev.embeddedbroker.internal.intercept;

import dev.embeddedbroker.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * The batches of idempotent producers that a fault has refused and that have yet to come again. A
 * partition that took the batch behind a producer's first would refuse that first one for ever
 * (KAFKA-15591), which no application can help.
 */
final class RefusedBatches {
  // An idempotent producer has at most five requests in flight. One that sends more has given the
  // refused batch up.
  private static final int MOST_BEHIND = 4;

  private final Map<Writer, Refused> byWriter = new HashMap<>();

  private record Writer(
      String topic, Uuid topicId, int partition, long producerId, short producerEpoch) {}

  private record Refused(int sequence, ErrorCode error, int takenAlong) {}

  void add(ApiMessage request, ErrorCode error) {
    sequencesIn(request)
        .forEach(
            (writer, sequence) ->
                byWriter.merge(
                    writer,
                    new Refused(sequence, error, 0),
                    (one, other) -> one.sequence < other.sequence ? one : other));
  }

  /** The error for a request that has a batch behind a refused one. */
  Optional<ErrorCode> errorFor(ApiMessage request) {
    if (byWriter.isEmpty()) {
      return Optional.empty();
    }
    Map<Writer, Integer> sequences = sequencesIn(request);
    for (var batch : sequences.entrySet()) {
      Refused refused = byWriter.get(batch.getKey());
      if (refused != null
          && batch.getValue() > refused.sequence
          && refused.takenAlong < MOST_BEHIND) {
        byWriter.put(
            batch.getKey(), new Refused(refused.sequence, refused.error, refused.takenAlong + 1));
        return Optional.of(refused.error);
      }
    }
    byWriter.keySet().removeAll(sequences.keySet());
    return Optional.empty();
  }

  private static Map<Writer, Integer> sequencesIn(ApiMessage request) {
    Map<Writer, Integer> sequences = new HashMap<>();
    if (request instanceof ProduceRequestData produce) {
      for (var topic : produce.topicData()) {
        for (var data : topic.partitionData()) {
          Actions.batchIn(data.records())
              .filter(batch -> batch.producerId() >= 0)
              .ifPresent(
                  batch ->
                      sequences.put(
                          new Writer(
                              topic.name(),
                              topic.topicId(),
                              data.index(),
                              batch.producerId(),
                              batch.producerEpoch()),
                          batch.baseSequence()));
        }
      }
    }
    return sequences;
  }
}
