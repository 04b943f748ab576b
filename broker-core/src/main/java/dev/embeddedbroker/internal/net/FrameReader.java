package dev.embeddedbroker.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.Arrays;

/** Cuts a connection's bytes into frames, each an array of its own. */
final class FrameReader extends ChannelInboundHandlerAdapter {
  private static final byte[] NOTHING = new byte[0];

  private final int maxLength;
  private int lengthBytes;
  private int length;
  private byte[] frame = NOTHING;
  private int filled;
  private boolean broken;

  FrameReader(int maxLength) {
    this.maxLength = maxLength;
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
  }

  private void readLength(ChannelHandlerContext context, ByteBuf input) {
    length = length << Byte.SIZE | input.readUnsignedByte();
    if (++lengthBytes == Integer.BYTES && (length <= 0 || length > maxLength)) {
      broken = true;
      // No request fits in an empty frame, so the connection closes when its turn comes.
      context.fireChannelRead(NOTHING);
    }
  }

  // The array grows with the bytes that arrive: a declared length alone allocates nothing.
  private void readBody(ChannelHandlerContext context, ByteBuf input) {
    int count = Math.min(input.readableBytes(), length - filled);
    if (filled + count > frame.length) {
      frame = Arrays.copyOf(frame, (int) Math.min(length, 4L * (filled + count)));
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
