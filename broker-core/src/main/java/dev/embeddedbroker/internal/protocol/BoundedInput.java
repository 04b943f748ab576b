package dev.embeddedbroker.internal.protocol;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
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

  /**
   * A byte that is not UTF-8 takes three to write back, and a string that we keep must fit on the
   * wire.
   */
  @Override
  public String readString(int length) {
    String text = super.readString(length);
    if (length > Short.MAX_VALUE / 3
        && text.getBytes(StandardCharsets.UTF_8).length > Short.MAX_VALUE) {
      throw new IllegalArgumentException("A string is too long");
    }
    return text;
  }

  private void count() {
    if (--fieldsLeft < 0) {
      throw new IllegalArgumentException("Too many fields");
    }
  }
}
