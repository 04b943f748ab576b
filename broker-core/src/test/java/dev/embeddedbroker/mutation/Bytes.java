package dev.embeddedbroker.mutation;

import dev.embeddedbroker.internal.log.Batches;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;

/** Damage to bytes, and record batches whose checksums vouch for it. */
final class Bytes {
  private static final int LENGTH = 8;
  private static final int CHECKSUM = 17;
  private static final int ATTRIBUTES = 21;
  private static final int RECORDS = 61;
  // The largest and smallest numbers, in fixed and in variable length.
  private static final List<byte[]> EXTREMES =
      Stream.of(
              "00",
              "ff",
              "7f",
              "80",
              "7fff",
              "7fffffff",
              "ffffffff",
              "80000000",
              "ffffffff07",
              "feffffff0f",
              "7fffffffffffffff")
          .map(HexFormat.of()::parseHex)
          .toList();

  private Bytes() {}

  static byte[] spoil(byte[] original, Random random) {
    byte[] bytes = original.clone();
    for (int left = 1 + random.nextInt(2); left > 0 && bytes.length > 0; left--) {
      int at = random.nextInt(bytes.length);
      byte[] extreme = EXTREMES.get(random.nextInt(EXTREMES.size()));
      switch (random.nextInt(6)) {
        case 0 -> bytes = Arrays.copyOf(bytes, at);
        case 1 ->
            bytes =
                ByteBuffer.allocate(bytes.length - 1 + extreme.length)
                    .put(bytes, 0, at)
                    .put(extreme)
                    .put(bytes, at + 1, bytes.length - at - 1)
                    .array();
        case 2, 3 -> bytes[at] = (byte) (bytes[at] ^ 1 << random.nextInt(Byte.SIZE));
        default ->
            System.arraycopy(extreme, 0, bytes, at, Math.min(extreme.length, bytes.length - at));
      }
    }
    return bytes;
  }

  static byte[] batch(World world, Random random, boolean spoiled) {
    SimpleRecord[] records = {
      new SimpleRecord(
          1, new byte[1], new byte[3], new Header[] {new RecordHeader("h", new byte[1])}),
      new SimpleRecord(2, new byte[2], null)
    };
    MemoryRecords sound =
        switch (random.nextInt(3)) {
          case 0 ->
              MemoryRecords.withTransactionalRecords(
                  Compression.NONE,
                  world.producerId,
                  world.producerEpoch,
                  random.nextInt(2),
                  records);
          case 1 ->
              MemoryRecords.withIdempotentRecords(
                  Compression.NONE, random.nextInt(3), (short) random.nextInt(2), 0, records);
          default -> MemoryRecords.withRecords(Compression.NONE, records);
        };
    byte[] bytes = Batches.bytesOf(sound);
    int stage = spoiled ? random.nextInt(3) : -1;
    bytes = stage == 0 ? spoil(bytes, random) : bytes;
    if (bytes.length > RECORDS && random.nextBoolean()) {
      bytes = compress(bytes, CompressionType.forId(1 + random.nextInt(4)));
    }
    bytes = stage == 1 ? spoil(bytes, random) : bytes;
    if (bytes.length > RECORDS) {
      CRC32C checksum = new CRC32C();
      checksum.update(bytes, ATTRIBUTES, bytes.length - ATTRIBUTES);
      ByteBuffer.wrap(bytes)
          .putInt(LENGTH, bytes.length - LENGTH - Integer.BYTES)
          .putInt(CHECKSUM, (int) checksum.getValue());
    }
    return bytes;
  }

  private static byte[] compress(byte[] batch, CompressionType codec) {
    ByteBufferOutputStream buffer = new ByteBufferOutputStream(batch.length);
    buffer.write(batch, 0, RECORDS);
    try (OutputStream compressing = Compression.of(codec).build().wrapForOutput(buffer, (byte) 2)) {
      compressing.write(batch, RECORDS, batch.length - RECORDS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] bytes = Arrays.copyOf(buffer.buffer().array(), buffer.position());
    bytes[ATTRIBUTES + 1] = (byte) (bytes[ATTRIBUTES + 1] | codec.id);
    return bytes;
  }
}
