package dev.embeddedbroker.internal.net;

import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.protocol.Peer;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Serves the requests of one connection one at a time, in order, also after it has closed. */
final class Connection extends ChannelInboundHandlerAdapter {
  // The JDK copies all that is left of a heap buffer for each write to a socket.
  private static final int WRITE_SLICE = 256 * 1024;
  // Decoded, a request can be fifty times its size, so a larger one waits its turn as bytes.
  private static final int KEEP_DECODED_BYTES = 512;

  private final Channel channel;
  private final Peer peer;
  private final Service service;
  private final ArrayDeque<Frame> queue = new ArrayDeque<>();
  private final FrameReader reader;
  private final Traffic traffic;
  private final long maxQueuedBytes;
  private final long maxQueuedRequests;
  private long queuedBytes;
  private long heldBytes;
  private long writtenBytes;
  private long unsentBytes;
  private @Nullable Reply<?> parked;
  private boolean serving;
  private boolean closed;
  private boolean hungUp;
  private boolean muted;
  private @Nullable Future<?> unmuting;
  private @Nullable Future<?> idleCheck;
  private long activeAt = System.nanoTime();

  Connection(Channel channel, FrameReader reader, Peer peer, Service service) {
    this.channel = channel;
    this.peer = peer;
    this.service = service;
    this.reader = reader;
    traffic = service.traffic();
    maxQueuedBytes = traffic.limits.of(Limit.CONNECTION_QUEUED_BYTES);
    maxQueuedRequests = traffic.limits.of(Limit.CONNECTION_QUEUED_REQUESTS);
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    closeIfIdle();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    activeAt = System.nanoTime();
    traffic.frameEnded(this);
    if (hungUp) {
      return;
    }
    Frame frame = new Frame((byte[]) bytes);
    queue.add(frame);
    queuedBytes += frame.bytes.length;
    if (parked != null) {
      frame.announceTo(parked);
    }
    serveQueue();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (channel.isWritable()) {
      countUnsent();
      serveLater();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    closed = true;
    reader.discard();
    traffic.closed(this);
    if (idleCheck != null) {
      idleCheck.cancel(false);
    }
    if (unmuting != null) {
      unmuting.cancel(false);
    }
    if (parked != null) {
      parked.abandon();
    }
    serveQueue();
    peer.closed();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      channel.close();
    } else {
      fail(cause);
    }
  }

  /** Reads on only while there is room, which holds the client back without failing it. */
  void decideOnReading() {
    long change = queuedBytes + reader.heldBytes() - heldBytes;
    heldBytes += change;
    traffic.requestBytesChanged(change);
    if (!closed) {
      channel
          .config()
          .setAutoRead(
              queuedBytes < maxQueuedBytes
                  && queue.size() < maxQueuedRequests
                  && traffic.mayRead(this));
    }
  }

  Peer peer() {
    return peer;
  }

  long heldBytes() {
    return heldBytes;
  }

  long unsentBytes() {
    return unsentBytes;
  }

  int bytesOfFrame() {
    return reader.bytesOfFrame();
  }

  /** Whether the unfinished frame would be served, and so freed, as soon as it is whole. */
  boolean awaitsOnlyRestOfFrame() {
    return reader.heldBytes() > 0
        && queue.isEmpty()
        && parked == null
        && channel.isWritable()
        && !muted;
  }

  EventLoop loop() {
    return channel.eventLoop();
  }

  /** Closes at once, without waiting for the client to take what has been written. */
  void drop() {
    forgetInput();
    channel.pipeline().firstContext().close();
    countUnsent();
  }

  private void closeIfIdle() {
    long limit = traffic.limits.idleMillis();
    long left = limit - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - activeAt);
    if (limit >= 0 && left <= 0) {
      channel.close();
    } else if (limit >= 0) {
      idleCheck = channel.eventLoop().schedule(this::closeIfIdle, left, TimeUnit.MILLISECONDS);
    }
  }

  private void serveQueue() {
    if (serving) {
      return;
    }
    serving = true;
    try {
      while (parked == null
          && !queue.isEmpty()
          && ((channel.isWritable() && !muted) || !channel.isActive())) {
        Frame frame = queue.remove();
        queuedBytes -= frame.bytes.length;
        Peer.BareFrames bare = peer.bareFrames();
        if (bare == null) {
          serve(frame.call());
        } else {
          bare.answer(frame.bytes).ifPresentOrElse(this::writeBare, this::hangUp);
        }
      }
    } catch (RuntimeException | Error bug) {
      fail(bug);
    } finally {
      serving = false;
    }
    flush();
    decideOnReading();
    service.onServed().run();
  }

  private void serve(@Nullable Call<?, ?> call) {
    if (call == null) {
      hangUp();
      return;
    }
    Reply<?> reply = service.stages().serve(call);
    parked = reply;
    reply.whenSettled(outcome -> finish(call, outcome));
    if (closed) {
      reply.abandon();
    } else if (!reply.isSettled()) {
      List.copyOf(queue).forEach(frame -> frame.announceTo(reply));
    }
  }

  private void finish(Call<?, ?> call, Outcome outcome) {
    parked = null;
    activeAt = System.nanoTime();
    ApiMessage response = outcome.response();
    if (response != null && channel.isActive()) {
      try {
        for (ByteBuffer piece : call.frame(response)) {
          write(piece);
        }
      } catch (RuntimeException | Error bug) {
        // This may run inside another client's request, which must not fail with it.
        fail(bug);
        return;
      }
    }
    mute(peer.takeMuteMillis());
    if (outcome.hangUp()) {
      hangUp();
    } else if (!serving) {
      flush();
      serveLater();
    }
  }

  private void write(ByteBuffer piece) {
    writtenBytes += piece.remaining();
    for (int from = piece.position(); from < piece.limit(); from += WRITE_SLICE) {
      channel.write(
          Unpooled.wrappedBuffer(piece.array(), from, Math.min(WRITE_SLICE, piece.limit() - from)));
    }
  }

  private void flush() {
    channel.flush();
    countUnsent();
    traffic.shedUnsent();
  }

  // A frame is held whole until its last byte has gone, so it counts whole until then.
  private void countUnsent() {
    if (channel.isWritable() || !channel.isActive()) {
      writtenBytes = 0;
    }
    if (writtenBytes != unsentBytes) {
      long change = writtenBytes - unsentBytes;
      unsentBytes = writtenBytes;
      traffic.unsentBytesChanged(this, change);
    }
  }

  private void writeBare(byte[] answer) {
    write(
        ByteBuffer.allocate(Integer.BYTES + answer.length)
            .putInt(answer.length)
            .put(answer)
            .flip());
  }

  private void mute(int millis) {
    if (millis > 0 && channel.isActive()) {
      muted = true;
      unmuting =
          channel
              .eventLoop()
              .schedule(
                  () -> {
                    muted = false;
                    serveQueue();
                  },
                  millis,
                  TimeUnit.MILLISECONDS);
    }
  }

  // A parked reply is settled in the middle of another request or timer, which must finish first.
  private void serveLater() {
    if (!queue.isEmpty() || (!closed && !channel.config().isAutoRead())) {
      channel.eventLoop().execute(this::serveQueue);
    }
  }

  private void fail(Throwable bug) {
    service.onBug().accept(bug);
    hangUp();
  }

  private void hangUp() {
    forgetInput();
    channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    countUnsent();
  }

  private void forgetInput() {
    hungUp = true;
    queue.clear();
    queuedBytes = 0;
    reader.discard();
    traffic.frameEnded(this);
    decideOnReading();
  }

  private final class Frame {
    final byte[] bytes;
    private @Nullable Call<?, ?> call;

    Frame(byte[] bytes) {
      this.bytes = bytes;
    }

    @Nullable Call<?, ?> call() {
      if (call == null) {
        call = service.decoder().decode(bytes, peer);
      }
      return call;
    }

    void announceTo(Reply<?> reply) {
      Call<?, ?> decoded = call();
      if (decoded != null) {
        reply.queued(decoded);
      }
      if (bytes.length > KEEP_DECODED_BYTES) {
        call = null;
      }
    }
  }
}
