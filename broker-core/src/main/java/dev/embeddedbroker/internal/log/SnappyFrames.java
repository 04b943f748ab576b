package dev.embeddedbroker.internal.log;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Checks the sizes in a snappy stream, because snappy-java allocates whatever they declare. */
final class SnappyFrames {
  private static final long MAGIC = 0x82534e4150505900L;
  private static final int HEADER_SIZE = 16;
  // The densest element copies 64 bytes and takes 3.
  private static final int MAX_EXPANSION = 22;

  private SnappyFrames() {}

  /** The stream is either one raw block, or a header and blocks that each follow their length. */
  static void requireHonestSizes(ByteBuffer stream) throws IOException {
    if (!atHeader(stream)) {
      requireHonestBlock(stream);
      return;
    }
    while (stream.remaining() >= Integer.BYTES) {
      if (atHeader(stream)) {
        stream.position(stream.position() + HEADER_SIZE);
        continue;
      }
      int length = stream.getInt();
      if (length < 0 || length > stream.remaining()) {
        throw new IOException("A snappy block is longer than its stream");
      }
      requireHonestBlock(stream.slice().limit(length));
      stream.position(stream.position() + length);
    }
  }

  private static boolean atHeader(ByteBuffer stream) {
    return stream.remaining() >= HEADER_SIZE && stream.getLong(stream.position()) == MAGIC;
  }

  private static void requireHonestBlock(ByteBuffer block) throws IOException {
    long declared = 0;
    for (int shift = 0; shift < Integer.SIZE && block.hasRemaining(); shift += 7) {
      byte next = block.get();
      declared |= (next & 0x7fL) << shift;
      if (next >= 0) {
        break;
      }
    }
    if (declared > (long) block.remaining() * MAX_EXPANSION) {
      throw new IOException("A snappy block declares more than it can hold");
    }
  }
}
