package dev.embeddedbroker.internal.protocol;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordsSend;

/**
 * Stored batches as the records of a response, so that they are copied once at most.
 *
 * @param from the offset that was fetched, below which the client skips records
 * @param until the offset after the last whole batch; equal to {@code from} if none can be read
 */
public record BatchList(List<byte[]> batches, int sizeInBytes, long from, long until)
    implements BaseRecords {
  public static final BatchList EMPTY = new BatchList(List.of(), 0, 0, 0);

  public static BatchList of(List<byte[]> batches) {
    return of(batches, 0, 0);
  }

  public static BatchList of(List<byte[]> batches, long from, long until) {
    int size = 0;
    for (byte[] batch : batches) {
      size += batch.length;
    }
    return new BatchList(batches, size, from, until);
  }

  @Override
  public RecordsSend<? extends BaseRecords> toSend() {
    ByteBuffer joined = ByteBuffer.allocate(sizeInBytes);
    batches.forEach(joined::put);
    return MemoryRecords.readableRecords(joined.flip()).toSend();
  }
}
