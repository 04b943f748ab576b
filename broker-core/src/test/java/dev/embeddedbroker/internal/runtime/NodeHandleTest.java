package dev.embeddedbroker.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.RawClient;
import dev.embeddedbroker.internal.handle.NodeHandle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class NodeHandleTest {
  @Test
  @EnabledOnOs(OS.LINUX)
  void portIsNotFreeForAMomentWhileItsNodeStopsAndStarts() throws Exception {
    try (Broker broker = Broker.builder().start()) {
      int port = portOf(broker.node(0));
      var restarts =
          new FutureTask<>(
              () -> {
                for (int round = 0; round < 100; round++) {
                  broker.node(0).stop();
                  broker.node(0).start();
                }
              },
              null);
      new Thread(restarts).start();

      do {
        assertThatThrownBy(
                () -> new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close())
            .isInstanceOf(BindException.class);
      } while (!restarts.isDone());
      restarts.get();
    }
  }

  @Test
  void nodeWhosePortIsTakenStaysStoppedUntilItIsFree() throws IOException {
    try (Broker broker = Broker.builder().start()) {
      NodeHandle node = (NodeHandle) broker.node(0);
      int port = portOf(node);
      node.stop();
      node.releasePorts();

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

  private static int portOf(Node node) {
    return Integer.parseInt(node.address().replaceFirst(".*:", ""));
  }
}
