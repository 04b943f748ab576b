package dev.embeddedbroker.internal.net;

import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Peer;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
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
  private static final int READ_AHEAD_BYTES = 8 * 1024 * 1024;

  private final Channel channel;
  private final Peer peer;
  private final Service service;
  private final ArrayDeque<Frame> queue = new ArrayDeque<>();
  private long queuedBytes;
  private @Nullable Reply<?> parked;
  private boolean serving;
  private boolean closed;
  private boolean hungUp;
  private boolean muted;
  private @Nullable Future<?> unmuting;

  Connection(Channel channel, Peer peer, Service service) {
    this.channel = channel;
    this.peer = peer;
    this.service = service;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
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
    serveLater();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    closed = true;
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
    channel.flush();
    channel.config().setAutoRead(queuedBytes < READ_AHEAD_BYTES);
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
    ApiMessage response = outcome.response();
    if (response != null && channel.isActive()) {
      byte[] frame = call.frame(response);
      for (int from = 0; from < frame.length; from += WRITE_SLICE) {
        channel.write(
            Unpooled.wrappedBuffer(frame, from, Math.min(WRITE_SLICE, frame.length - from)));
      }
    }
    mute(peer.takeMuteMillis());
    if (outcome.hangUp()) {
      hangUp();
    } else if (!serving) {
      channel.flush();
      serveLater();
    }
  }

  private void writeBare(byte[] answer) {
    channel.write(
        Unpooled.wrappedBuffer(
            ByteBuffer.allocate(Integer.BYTES + answer.length)
                .putInt(answer.length)
                .put(answer)
                .array()));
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
    if (!queue.isEmpty()) {
      channel.eventLoop().execute(this::serveQueue);
    }
  }

  private void fail(Throwable bug) {
    service.onBug().accept(bug);
    hangUp();
  }

  private void hangUp() {
    hungUp = true;
    queue.clear();
    queuedBytes = 0;
    channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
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
    }
  }
}
