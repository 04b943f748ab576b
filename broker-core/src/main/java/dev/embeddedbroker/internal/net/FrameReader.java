package dev.embeddedbroker.internal.net;

import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.security.Mismatch;
import dev.embeddedbroker.internal.security.Security;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.Arrays;

/** Cuts a connection's bytes into frames, each an array of its own. */
final class FrameReader extends ChannelInboundHandlerAdapter {
  private static final byte[] NOTHING = new byte[0];

  // Read as a length, the first bytes of a TLS hello or of any text come to more than this.
  private static final int OTHER_PROTOCOLS = 0x14000000;
  private static final int START_OF_TLS_HELLO = 0x1603;

  private final Traffic traffic;
  private final Security security;
  private final long maxLength;
  private Runnable afterRead = () -> {};
  private int lengthBytes;
  private int length;
  private byte[] frame = NOTHING;
  private int filled;
  private boolean broken;

  FrameReader(Traffic traffic, Security security) {
    this.security = security;
    this.traffic = traffic;
    this.maxLength =
        Math.min(traffic.limits.of(Limit.REQUEST_BYTES), traffic.limits.of(Limit.QUEUED_BYTES));
  }

  void afterEachRead(Runnable action) {
    afterRead = action;
  }

  /** The memory that the unfinished frame takes. */
  int heldBytes() {
    return frame.length;
  }

  int bytesOfFrame() {
    return filled;
  }

  void discard() {
    broken = true;
    frame = NOTHING;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf input = (ByteBuf) message;
    try {
      while (input.isReadable() && !broken) {
        if (lengthBytes < Integer.BYTES) {
          readLength(context, input);
        } else {
          readBody(context, input);
        }
      }
    } finally {
      input.release();
    }
    afterRead.run();
  }

  private void readLength(ChannelHandlerContext context, ByteBuf input) {
    length = length << Byte.SIZE | input.readUnsignedByte();
    if (++lengthBytes == Integer.BYTES && (length <= 0 || length > maxLength)) {
      broken = true;
      if (length > 0 && length < OTHER_PROTOCOLS) {
        traffic.limits.reached(
            length > traffic.limits.of(Limit.REQUEST_BYTES)
                ? Limit.REQUEST_BYTES
                : Limit.QUEUED_BYTES,
            "Closed a connection that began a request of " + length + " bytes");
      } else if (length >>> Short.SIZE == START_OF_TLS_HELLO) {
        security.note(Mismatch.UNEXPECTED_TLS);
      }
      // No request fits in an empty frame, so the connection closes when its turn comes.
      context.fireChannelRead(NOTHING);
    }
  }

  // The array grows with the bytes that arrive: a declared length alone allocates nothing.
  private void readBody(ChannelHandlerContext context, ByteBuf input) {
    int count = Math.min(input.readableBytes(), length - filled);
    if (filled + count > frame.length) {
      long growth = traffic.isCrowded() ? 2 : 4;
      frame = Arrays.copyOf(frame, (int) Math.min(length, growth * (filled + count)));
    }
    input.readBytes(frame, filled, count);
    filled += count;
    if (filled == length) {
      byte[] whole = frame;
      frame = NOTHING;
      filled = 0;
      length = 0;
      lengthBytes = 0;
      context.fireChannelRead(whole);
    }
  }
}
