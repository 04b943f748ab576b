package dev.embeddedbroker.simulation;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Requests;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Reads one partition under read_committed, and drops aborted batches as Kafka's consumer does. */
final class CommittedReader extends Actor {
  final int partition;
  final List<String> seen = new ArrayList<>();
  long position;

  CommittedReader(Simulation sim, int partition) {
    super(sim);
    this.partition = partition;
  }

  @Override
  void act() {
    FetchRequestData request =
        Requests.fetch(Simulation.OUTPUT, partition, position, 1 + random.nextInt(600))
            .setIsolationLevel((byte) 1)
            .setMinBytes(1)
            .setMaxWaitMs(random.nextInt(500));
    send(
        sim.cluster.partition(Simulation.OUTPUT, partition).leader(),
        request,
        Requests.FETCH,
        (FetchResponseData response) -> {
          FetchResponseData.PartitionData data = Requests.resultOf(response);
          if (data.errorCode() == 0) {
            read(data);
          } else if (!isRetriable(ErrorCode.of(data.errorCode()))) {
            throw unexpected(response);
          }
        });
  }

  private void read(FetchResponseData.PartitionData data) {
    var pending =
        new java.util.PriorityQueue<>(
            Comparator.comparingLong(FetchResponseData.AbortedTransaction::firstOffset));
    pending.addAll(Objects.requireNonNullElse(data.abortedTransactions(), List.of()));
    Set<Long> aborted = new HashSet<>();
    for (RecordBatch batch : ((MemoryRecords) data.records()).batches()) {
      while (!pending.isEmpty() && pending.peek().firstOffset() <= batch.lastOffset()) {
        aborted.add(pending.remove().producerId());
      }
      if (batch.isControlBatch()) {
        boolean isAbort = batch.iterator().next().key().getShort(Short.BYTES) == 0;
        aborted.removeIf(producer -> isAbort && producer == batch.producerId());
      } else if (!aborted.contains(batch.producerId())) {
        batch.forEach(record -> see(StandardCharsets.UTF_8.decode(record.value()).toString()));
      }
      position = batch.nextOffset();
    }
  }

  private void see(String value) {
    Invariants.noAbortedRecordIsRead(sim, value);
    seen.add(value);
  }
}
