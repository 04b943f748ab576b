package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Message;
import org.awaitility.Awaitility;

/**
 * One raw connection. Methods return the response as the type that the caller assigns it to. Fields
 * of a request that its version lacks are left out.
 */
final class Link implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("compat.patience", 60));
  private static final Duration POLL = Duration.ofMillis(10);
  private static final int QUIET_MILLIS = 100;

  private final Socket socket;
  private final PushbackInputStream in;
  private final ToIntFunction<ApiMessage> versions;
  private final Transcript transcript;
  private String clientId = "wire";
  private int correlationId;

  private Link(Socket socket, ToIntFunction<ApiMessage> versions, Transcript transcript)
      throws IOException {
    this.socket = socket;
    this.versions = versions;
    this.transcript = transcript;
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) PATIENCE.toMillis());
    in = new PushbackInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  static Link open(
      Brokers brokers, String address, ToIntFunction<ApiMessage> versions, Transcript transcript) {
    try {
      return new Link(
          brokers.open(address.substring(0, address.lastIndexOf(':')), port(address)),
          versions,
          transcript);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static int port(String address) {
    return Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
  }

  Link clientId(String id) {
    clientId = id;
    return this;
  }

  int versionOf(ApiMessage request) {
    return versions.applyAsInt(request);
  }

  /** Sends a request, and compares the response. */
  <R extends ApiMessage> R call(ApiMessage request) {
    return call(request, versionOf(request));
  }

  <R extends ApiMessage> R call(ApiMessage request, int version) {
    R response = send(request, version).get();
    if (request instanceof JoinGroupRequestData join && join.memberId().isEmpty()) {
      awaitStored(join.groupId());
    }
    return response;
  }

  /** For a request that lists all that a broker has. See {@link SharedListings}. */
  void callForOwnEntries(ApiMessage request) {
    transcript.addOwnEntries(request, versionOf(request), quietly(request));
  }

  /** Sends a request, and does not compare the response. */
  <R extends ApiMessage> R quietly(ApiMessage request) {
    return send(request).quietly();
  }

  <R extends ApiMessage> R quietly(ApiMessage request, int version) {
    return send(request, version).quietly();
  }

  /** Repeats a request, uncompared and at the highest version, until the response is as wanted. */
  <R extends ApiMessage> R settle(ApiMessage request, Predicate<R> done) {
    return settle(request, Advertised.highest(request), done);
  }

  <R extends ApiMessage> R settle(ApiMessage request, int version, Predicate<R> done) {
    return repeat(() -> this.<R>quietly(request, version), done);
  }

  /** Repeats a request until the response is as wanted, and compares that last response. */
  <R extends ApiMessage> R eventually(ApiMessage request, Predicate<R> done) {
    R response = repeat(() -> this.<R>quietly(request), seen -> done.test(copy(seen)));
    transcript.add(request, versions.applyAsInt(request), response);
    return response;
  }

  /** Sends a request now. Read its response later, and those on one connection in order. */
  Pending send(ApiMessage request) {
    return send(request, versions.applyAsInt(request));
  }

  Pending send(ApiMessage request, int version) {
    return send(request, version, this::write);
  }

  /** Hands the request's frame to {@code writer}, which may cut it up or damage it. */
  Pending send(ApiMessage request, int version, java.util.function.Consumer<byte[]> writer) {
    writer.accept(Messages.frame(request, version, ++correlationId, clientId));
    return new Pending(request.duplicate(), version, correlationId);
  }

  /** For acks=0. If a reply does come, the next read fails on its correlation id. */
  void sendExpectingNoReply(ApiMessage request) {
    transcript.add(request, send(request).version, "no reply");
  }

  /** Writes bytes as they are. */
  void write(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads one frame without its length, or null if the broker has closed the connection. */
  byte[] readFrame() {
    try {
      DataInputStream data = new DataInputStream(in);
      byte[] frame = new byte[data.readInt()];
      data.readFully(frame);
      return frame;
    } catch (EOFException | SocketException | SSLException closed) {
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException("No reply within " + PATIENCE.toSeconds() + " s", e);
    }
  }

  /** Fails unless the broker closes the connection with no further reply. */
  void expectClosed() {
    assertThat(readFrame())
        .withFailMessage("Expected the connection to close, but a reply came")
        .isNull();
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // Kafka answers a first join before it has stored the new group, and describes and lists only
  // what is stored. It answers a fetch of stable offsets after every write that came before.
  private void awaitStored(String group) {
    var fetch = ClassicPeer.offsetFetchRequest(group).setRequireStable(true);
    quietly(fetch, Advertised.highest(fetch));
  }

  // Scripts never get to change a response before it is compared.
  @SuppressWarnings("unchecked")
  private static <R extends ApiMessage> R copy(R response) {
    return (R) response.duplicate();
  }

  private static <R> R repeat(Callable<R> attempt, Predicate<R> done) {
    AtomicReference<R> last = new AtomicReference<>();
    Awaitility.with()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(POLL)
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              last.set(attempt.call());
              if (!done.test(last.get())) {
                throw new AssertionError("The last response was " + last.get());
              }
            });
    return last.get();
  }

  /** A request whose response has not been read. */
  final class Pending {
    private final ApiMessage request;
    private final int version;
    private final int id;

    private Pending(Message request, int version, int id) {
      this.request = (ApiMessage) request;
      this.version = version;
      this.id = id;
    }

    /** Waits for the response, and compares it. */
    <R extends ApiMessage> R get() {
      R response = quietly();
      transcript.add(request, version, response);
      return response;
    }

    <R extends ApiMessage> R quietly() {
      R response = read();
      if (response == null) {
        throw new AssertionError("The connection closed with no reply to " + Messages.api(request));
      }
      return response;
    }

    /** Compares the response, or the fact that the connection closed; then it returns null. */
    <R extends ApiMessage> R getOrClosed() {
      R response = read();
      transcript.add(request, version, response == null ? "closed" : response);
      return response;
    }

    /** Fails unless the broker answers by closing the connection. */
    void expectClosed() {
      Link.this.expectClosed();
      transcript.add(request, version, "closed");
    }

    /** Fails if anything arrives within a moment. It does not prove that the request was read. */
    Pending expectParked() {
      try {
        socket.setSoTimeout(QUIET_MILLIS);
        try {
          in.unread(in.read());
          throw new AssertionError(Messages.api(request) + " was answered, but should have waited");
        } catch (SocketTimeoutException quiet) {
          socket.setSoTimeout((int) PATIENCE.toMillis());
          return this;
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @SuppressWarnings("unchecked")
    private <R extends ApiMessage> R read() {
      byte[] frame = readFrame();
      if (frame == null) {
        return null;
      }
      ApiMessageType type = ApiMessageType.fromApiKey(request.apiKey());
      // Only ApiVersions answers a version that it does not know, and in version 0.
      short known =
          (short) (version > request.highestSupportedVersion() || version < 0 ? 0 : version);
      ByteBufferAccessor input = new ByteBufferAccessor(ByteBuffer.wrap(frame));
      assertThat(new ResponseHeaderData(input, type.responseHeaderVersion(known)).correlationId())
          .as("The correlation id of the reply to %s", type)
          .isEqualTo(id);
      ApiMessage response = type.newResponse();
      response.read(input, known);
      assertThat(input.remaining()).as("Bytes after the reply to %s", type).isZero();
      return (R) response;
    }
  }
}
