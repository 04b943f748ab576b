package dev.embeddedbroker.standalone.internal.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.FullHttpResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class HttpPortTest {
  private final CountDownLatch waiting = new CountDownLatch(1);
  private final CompletableFuture<Thread> interrupted = new CompletableFuture<>();
  private final HttpPort port =
      new HttpPort(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
          request ->
              new HttpConnection.Route(
                  1,
                  body ->
                      switch (request.uri()) {
                        case "/wait" -> waitForEver();
                        case "/work" -> workForTwoSeconds();
                        default -> HttpAnswers.json("got " + new String(body, UTF_8));
                      }));

  @AfterEach
  void close() {
    port.close();
  }

  @Test
  void waitEndsWithItsThreadWhenItsClientHasGone() throws Exception {
    try (Socket client = connect()) {
      write(client, "POST /wait HTTP/1.1\r\n\r\n");
      waiting.await();
    }

    Thread thread = interrupted.get();
    thread.join();
    assertThat(thread.isAlive()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void clientThatSendsAllOfALargeBodyReadsItsRefusal(boolean chunked) throws IOException {
    int size = 40 << 20;
    try (Socket client = connect()) {
      write(client, "POST / HTTP/1.1\r\nConnection: close\r\n");
      write(
          client,
          chunked
              ? "Transfer-Encoding: chunked\r\n\r\n" + Integer.toHexString(size) + "\r\n"
              : "Content-Length: " + size + "\r\n\r\n");
      client.getOutputStream().write(new byte[size]);
      write(client, chunked ? "\r\n0\r\n\r\n" : "");

      assertThat(rest(client)).startsWith("HTTP/1.1 413").contains("at most 1 MB");
    }
  }

  @Test
  void requestsAreAnsweredInOrderAlsoAfterTheClientHasClosedItsSide() throws IOException {
    try (Socket client = connect()) {
      write(client, "POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 3\r\n\r\ntea");
      write(client, "POST / HTTP/1.1\r\nContent-Length: 4\r\n\r\ncake");
      client.shutdownOutput();

      assertThat(rest(client)).containsSubsequence("100 Continue", "got tea", "got cake");
    }
  }

  @Test
  void slowWorkIsAnsweredAfterTheClientHasClosedItsSide() throws IOException {
    try (Socket client = connect()) {
      write(client, "POST /work HTTP/1.1\r\n\r\n");
      client.shutdownOutput();

      assertThat(rest(client)).contains("worked");
    }
  }

  @Test
  void whatIsNotHttpIsRefused() throws IOException {
    try (Socket client = connect()) {
      write(client, "two words\r\n\r\n");

      assertThat(rest(client)).startsWith("HTTP/1.1 400").contains("This is not HTTP");
    }
  }

  private static FullHttpResponse workForTwoSeconds() {
    long end = System.nanoTime() + 2_000_000_000L;
    while (System.nanoTime() < end) {
      Thread.yield();
    }
    return HttpAnswers.json("worked");
  }

  private FullHttpResponse waitForEver() {
    waiting.countDown();
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      interrupted.complete(Thread.currentThread());
    }
    return HttpAnswers.json("ended");
  }

  private Socket connect() throws IOException {
    Socket client = new Socket(InetAddress.getLoopbackAddress(), port.number());
    client.setSoTimeout(60_000);
    return client;
  }

  private static void write(Socket client, String text) throws IOException {
    client.getOutputStream().write(text.getBytes(UTF_8));
  }

  private static String rest(Socket client) throws IOException {
    return new String(client.getInputStream().readAllBytes(), UTF_8);
  }
}
