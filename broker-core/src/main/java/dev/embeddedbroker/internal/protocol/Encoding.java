package dev.embeddedbroker.internal.protocol;

import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.record.internal.BaseRecords;

/** Turns messages into bytes. */
public final class Encoding {
  private Encoding() {}

  /** A whole response frame: length, header and body. */
  public static byte[] responseFrame(
      int correlationId, boolean taggedHeader, Message body, short version) {
    ObjectSerializationCache cache = new ObjectSerializationCache();
    int length = Integer.BYTES + (taggedHeader ? 1 : 0) + body.size(cache, version);
    ByteBuffer frame =
        ByteBuffer.allocate(Integer.BYTES + length).putInt(length).putInt(correlationId);
    if (taggedHeader) {
      frame.put((byte) 0);
    }
    body.write(new Writer(frame), cache, version);
    return frame.array();
  }

  /** A message behind a two-byte prefix, as the records of internal topics are written. */
  public static byte[] prefixed(short prefix, Message body, short version) {
    ObjectSerializationCache cache = new ObjectSerializationCache();
    ByteBuffer bytes =
        ByteBuffer.allocate(Short.BYTES + body.size(cache, version)).putShort(prefix);
    body.write(new ByteBufferAccessor(bytes), cache, version);
    return bytes.array();
  }

  private static final class Writer extends ByteBufferAccessor {
    Writer(ByteBuffer buffer) {
      super(buffer);
    }

    @Override
    public void writeRecords(BaseRecords records) {
      if (records instanceof BatchList list) {
        list.batches().forEach(this::writeByteArray);
      } else {
        super.writeRecords(records);
      }
    }
  }
}
