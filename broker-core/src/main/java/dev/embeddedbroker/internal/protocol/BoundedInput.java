package dev.embeddedbroker.internal.protocol;

import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ByteBufferAccessor;

/**
 * Reads at most so many fields. Kafka's codec checks each length against the bytes that are left,
 * but one byte on the wire can still become an object of a hundred.
 */
public final class BoundedInput extends ByteBufferAccessor {
  private long fieldsLeft;

  public BoundedInput(ByteBuffer buffer, long maxFields) {
    super(buffer);
    fieldsLeft = maxFields;
  }

  public boolean isOverLimit() {
    return fieldsLeft < 0;
  }

  @Override
  public byte readByte() {
    count();
    return super.readByte();
  }

  @Override
  public short readShort() {
    count();
    return super.readShort();
  }

  @Override
  public int readInt() {
    count();
    return super.readInt();
  }

  @Override
  public long readLong() {
    count();
    return super.readLong();
  }

  @Override
  public int readUnsignedVarint() {
    count();
    return super.readUnsignedVarint();
  }

  private void count() {
    if (--fieldsLeft < 0) {
      throw new IllegalArgumentException("Too many fields");
    }
  }
}
