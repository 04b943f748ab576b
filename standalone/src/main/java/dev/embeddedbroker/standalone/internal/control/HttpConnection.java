package dev.embeddedbroker.standalone.internal.control;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers one client's requests in order, on a thread that is interrupted when the client has gone.
 * The JDK's server cannot tell when that is.
 */
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
  private static final int MOST_QUEUED_REQUESTS = 1000;
  private static final long LOOK_MILLIS = 100;
  private static final int LOOKS_AT_A_WAIT = 10;
  private static final Set<Thread.State> WAITING =
      Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING);

  private final ExecutorService thread =
      new ThreadPoolExecutor(
          0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(MOST_QUEUED_REQUESTS));
  private final Function<HttpRequest, Route> router;
  private final Semaphore roomForBodies;
  private @Nullable Route route;
  private ByteArrayOutputStream body = new ByteArrayOutputStream();
  private boolean keepAlive;
  private int heldBytes;
  private volatile @Nullable Thread answering;

  /** What becomes of a request, which is known before its body is read. */
  record Route(int mostMegabytes, Function<byte[], FullHttpResponse> answer) {}

  /** The semaphore has a permit for each byte that the bodies of all connections may take. */
  HttpConnection(Function<HttpRequest, Route> router, Semaphore roomForBodies) {
    this.router = router;
    this.roomForBodies = roomForBodies;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
    boolean malformed = part.decoderResult().isFailure();
    try {
      if (malformed) {
        throw new HttpError(400, "This is not HTTP: " + part.decoderResult().cause().getMessage());
      }
      if (part instanceof HttpRequest request) {
        begin(context, request);
      }
      if (part instanceof HttpContent content && route != null) {
        read(context, route, content);
      }
    } catch (RuntimeException refusal) {
      route = null;
      keepAlive = false;
      release(takeBody().length);
      thread.execute(() -> send(context, HttpAnswers.failure(refusal), false));
    }
    // Only now, since a client that is still sending would get a reset in place of a refusal.
    if (malformed || (part instanceof LastHttpContent && !keepAlive)) {
      closeAfterAnswers(context);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent && !thread.isShutdown()) {
      closeAfterAnswers(context);
      closeIfACallWaits(context, 0);
    }
  }

  /**
   * A client may close its own side, as netcat does, and still read the answer. So a call may work
   * for as long as it needs, but may wait for only a second.
   */
  private void closeIfACallWaits(ChannelHandlerContext context, int looks) {
    Thread caller = answering;
    boolean waits = caller != null && WAITING.contains(caller.getState());
    if (looks == LOOKS_AT_A_WAIT) {
      context.close();
    } else if (context.channel().isOpen()) {
      context
          .executor()
          .schedule(
              () -> closeIfACallWaits(context, waits ? looks + 1 : looks),
              LOOK_MILLIS,
              TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    thread.shutdownNow();
    release(heldBytes);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }

  private void begin(ChannelHandlerContext context, HttpRequest request) {
    keepAlive = HttpUtil.isKeepAlive(request);
    Route found = router.apply(request);
    requireAtMost(found, HttpUtil.getContentLength(request, 0L));
    route = found;
    if (HttpUtil.is100ContinueExpected(request)) {
      thread.execute(
          () ->
              context.writeAndFlush(
                  new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE)));
    }
  }

  private void read(ChannelHandlerContext context, Route found, HttpContent content) {
    int size = content.content().readableBytes();
    requireAtMost(found, body.size() + (long) size);
    if (!roomForBodies.tryAcquire(size)) {
      throw new HttpError(
          429, "Other large bodies fill the heap. Send them in turn, or raise -Xmx");
    }
    heldBytes += size;
    body.writeBytes(ByteBufUtil.getBytes(content.content()));
    if (content instanceof LastHttpContent) {
      byte[] whole = takeBody();
      boolean staysOpen = keepAlive;
      route = null;
      thread.execute(
          () -> {
            FullHttpResponse response = answer(found, whole);
            context.executor().execute(() -> release(whole.length));
            send(context, response, staysOpen);
          });
    }
  }

  private FullHttpResponse answer(Route found, byte[] whole) {
    answering = Thread.currentThread();
    try {
      return found.answer.apply(whole);
    } catch (RuntimeException | Error failure) {
      return HttpAnswers.failure(failure);
    } finally {
      answering = null;
    }
  }

  private static void requireAtMost(Route found, long bytes) {
    if (bytes > (long) found.mostMegabytes << 20) {
      throw new HttpError(413, "This call's body may have at most " + found.mostMegabytes + " MB");
    }
  }

  private byte[] takeBody() {
    byte[] whole = body.toByteArray();
    body = new ByteArrayOutputStream();
    return whole;
  }

  private void release(int bytes) {
    int held = Math.min(bytes, heldBytes);
    heldBytes -= held;
    roomForBodies.release(held);
  }

  private static void send(ChannelHandlerContext context, FullHttpResponse response, boolean open) {
    HttpUtil.setKeepAlive(response, open);
    // A client that does not read holds up its own next answer, and so no more than one.
    context.writeAndFlush(response).awaitUninterruptibly();
  }

  private void closeAfterAnswers(ChannelHandlerContext context) {
    thread.execute(() -> context.close());
  }
}
