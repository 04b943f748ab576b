package dev.embeddedbroker.internal.protocol;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordsSend;

/** Stored batches as the records of a response, so that they are copied once, into its frame. */
public record BatchList(List<byte[]> batches, int sizeInBytes) implements BaseRecords {
  public static final BatchList EMPTY = new BatchList(List.of(), 0);

  public static BatchList of(List<byte[]> batches) {
    int size = 0;
    for (byte[] batch : batches) {
      size += batch.length;
    }
    return new BatchList(batches, size);
  }

  @Override
  public RecordsSend<? extends BaseRecords> toSend() {
    ByteBuffer joined = ByteBuffer.allocate(sizeInBytes);
    batches.forEach(joined::put);
    return MemoryRecords.readableRecords(joined.flip()).toSend();
  }
}
