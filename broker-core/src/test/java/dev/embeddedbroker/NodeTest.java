package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeTest {
  @Test
  void stoppedNodeClosesItsConnectionsAndRefusesNewOnes() throws Exception {
    try (Broker broker = Broker.builder().nodes(2).start();
        Socket open = connect(broker.node(1))) {
      broker.node(1).stop();
      broker.node(1).stop();

      assertThat(broker.node(1).isRunning()).isFalse();
      assertThat(hasEnded(open)).isTrue();
      assertThatThrownBy(() -> connect(broker.node(1))).isInstanceOf(ConnectException.class);
      connect(broker.node(0)).close();

      broker.node(1).start();
      broker.node(1).start();
      assertThat(broker.node(1).isRunning()).isTrue();
      connect(broker.node(1)).close();
    }
  }

  @Test
  void portOfAStoppedNodeIsHeldUntilTheBrokerCloses() throws Exception {
    InetSocketAddress address;
    try (Broker broker = Broker.builder().topic("orders", 1).start()) {
      address = address(broker.node(0));
      Clients.send(broker, "orders", "tea");
      for (int round = 0; round < 20; round++) {
        broker.node(0).start();
        broker.node(0).stop();
        assertThatThrownBy(() -> listenOn(address)).isInstanceOf(BindException.class);
      }
    }
    listenOn(address);
  }

  @Test
  void recordsOutliveAnOutage() {
    try (Broker broker = Broker.builder().topic("orders", 1).start()) {
      Clients.send(broker, "orders", "tea");
      broker.node(0).stop();
      assertThat(broker.topic("orders").records()).hasSize(1);
      broker.node(0).start();
      Clients.send(broker, "orders", "milk");
      try (var consumer = Clients.consumer(broker, "group.id", "billing")) {
        consumer.subscribe(List.of("orders"));
        assertThat(Clients.poll(consumer, 2)).containsExactly("tea", "milk");
      }
    }
  }

  @Test
  void resetStartsStoppedNodes() {
    try (Broker broker = Broker.builder().nodes(2).start()) {
      broker.node(1).stop();
      broker.reset();
      assertThat(broker.node(1).isRunning()).isTrue();
    }
  }

  @Test
  void unknownNodeIsNamed() {
    try (Broker broker = Broker.builder().nodes(3).start()) {
      assertThatThrownBy(() -> broker.node(3))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessage("There is no node 3: the broker has 3, and ids count from 0");
    }
  }

  private static boolean hasEnded(Socket socket) throws IOException {
    socket.setSoTimeout(30_000);
    try {
      return socket.getInputStream().read() == -1;
    } catch (SocketException reset) {
      return true;
    }
  }

  private static void listenOn(InetSocketAddress address) throws IOException {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(address);
    }
  }

  private static Socket connect(Node node) throws IOException {
    return new Socket(address(node).getAddress(), address(node).getPort());
  }

  private static InetSocketAddress address(Node node) {
    String[] parts = node.address().split(":");
    return new InetSocketAddress(parts[0], Integer.parseInt(parts[1]));
  }
}
