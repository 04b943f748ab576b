package dev.embeddedbroker.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.RawClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class NodeHandleTest {
  @Test
  void nodeWhosePortIsTakenStaysStoppedUntilItIsFree() throws IOException {
    try (Broker broker = Broker.builder().start()) {
      NodeHandle node = (NodeHandle) broker.node(0);
      int port = Integer.parseInt(node.address().replaceFirst(".*:", ""));
      node.stop();
      node.releasePort();

      try (var squatter = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        assertThatThrownBy(node::start)
            .isInstanceOf(UncheckedIOException.class)
            .hasMessageContaining("Cannot listen on 127.0.0.1:" + squatter.getLocalPort());
        assertThat(node.isRunning()).isFalse();
      }
      node.start();

      try (var client = new RawClient(broker)) {
        assertThat(client.isServed()).isTrue();
      }
    }
  }
}
