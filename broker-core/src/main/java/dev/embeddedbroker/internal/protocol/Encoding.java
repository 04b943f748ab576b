package dev.embeddedbroker.internal.protocol;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.record.internal.BaseRecords;

/** Turns messages into bytes. */
public final class Encoding {
  private static final int LENT_BATCH_BYTES = 8 * 1024;

  private Encoding() {}

  /**
   * A response frame of length, header and body, in pieces. Large stored batches are pieces of
   * their own and are not copied, so no piece may be written to.
   */
  public static List<ByteBuffer> responseFrame(
      int correlationId, boolean taggedHeader, Message body, short version) {
    ObjectSerializationCache cache = new ObjectSerializationCache();
    int length = Integer.BYTES + (taggedHeader ? 1 : 0) + body.size(cache, version);
    ByteBuffer own =
        ByteBuffer.allocate(Integer.BYTES + length - lentBytes(body))
            .putInt(length)
            .putInt(correlationId);
    if (taggedHeader) {
      own.put((byte) 0);
    }
    Writer writer = new Writer(own, body instanceof FetchResponseData);
    body.write(writer, cache, version);
    writer.endPiece();
    return writer.pieces;
  }

  /** A message behind a two-byte prefix, as the records of internal topics are written. */
  public static byte[] prefixed(short prefix, Message body, short version) {
    ObjectSerializationCache cache = new ObjectSerializationCache();
    ByteBuffer bytes =
        ByteBuffer.allocate(Short.BYTES + body.size(cache, version)).putShort(prefix);
    body.write(new ByteBufferAccessor(bytes), cache, version);
    return bytes.array();
  }

  private static int lentBytes(Message body) {
    int bytes = 0;
    if (body instanceof FetchResponseData fetched) {
      for (FetchResponseData.FetchableTopicResponse topic : fetched.responses()) {
        for (FetchResponseData.PartitionData partition : topic.partitions()) {
          if (partition.records() instanceof BatchList list && isWorthLending(list)) {
            bytes += list.sizeInBytes();
          }
        }
      }
    }
    return bytes;
  }

  // For a small batch, a piece of its own costs more than a copy.
  private static boolean isWorthLending(BatchList list) {
    return list.sizeInBytes() > (long) LENT_BATCH_BYTES * list.batches().size();
  }

  private static final class Writer extends ByteBufferAccessor {
    final List<ByteBuffer> pieces = new ArrayList<>();
    private final ByteBuffer own;
    private final boolean lends;
    private int pieceStart;

    Writer(ByteBuffer own, boolean lends) {
      super(own);
      this.own = own;
      this.lends = lends;
    }

    @Override
    public void writeRecords(BaseRecords records) {
      if (!(records instanceof BatchList list)) {
        super.writeRecords(records);
      } else if (lends && isWorthLending(list)) {
        endPiece();
        list.batches().forEach(batch -> pieces.add(ByteBuffer.wrap(batch)));
      } else {
        list.batches().forEach(this::writeByteArray);
      }
    }

    void endPiece() {
      if (own.position() > pieceStart) {
        pieces.add(ByteBuffer.wrap(own.array(), pieceStart, own.position() - pieceStart));
        pieceStart = own.position();
      }
    }
  }
}
