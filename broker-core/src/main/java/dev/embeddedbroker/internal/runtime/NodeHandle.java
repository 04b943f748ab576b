package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Node;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.Leadership;
import dev.embeddedbroker.internal.net.PortHold;
import dev.embeddedbroker.internal.net.Sockets;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The embedded {@link Node}. Its lock keeps the steps of one stop or start together. */
final class NodeHandle implements Node {
  private final Loop loop;
  private final int id;
  private final String address;
  private final InetSocketAddress bound;
  private ServerSocketChannel socket;
  private @Nullable PortHold hold;

  NodeHandle(Loop loop, int id, String address, ServerSocketChannel socket) {
    this.loop = loop;
    this.id = id;
    this.address = address;
    this.socket = socket;
    this.bound =
        new InetSocketAddress(socket.socket().getInetAddress(), socket.socket().getLocalPort());
  }

  @Override
  public int id() {
    return id;
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public boolean isRunning() {
    return loop.call(parts -> parts.domain.cluster().isRunning(id));
  }

  @Override
  public synchronized void stop() {
    if (!isRunning()) {
      return;
    }
    hold = PortHold.takeOver(socket);
    loop.change(
        parts -> {
          // Leaders move first, so that parked requests are told where to go, as in a controlled
          // shutdown.
          leadership(parts).stopNode(id);
          Objects.requireNonNull(parts.listeners.remove(id)).close();
        });
    // The JDK frees a port only when the selector next runs, which each call brings nearer.
    ServerSocketChannel closing = socket;
    while (loop.call(parts -> closing.isOpen() || closing.isRegistered())) {
      Thread.onSpinWait();
    }
    if (hold == null) {
      hold = PortHold.take(bound);
    }
  }

  @Override
  public synchronized void start() {
    if (isRunning()) {
      return;
    }
    ServerSocketChannel handedBack = hold == null ? null : hold.handBack();
    releasePort();
    ServerSocketChannel reopened =
        handedBack != null
            ? handedBack
            : Sockets.bind(bound.getAddress().getHostAddress(), bound.getPort());
    socket = reopened;
    try {
      loop.change(
          parts -> {
            parts.listen(id, reopened);
            leadership(parts).startNode(id);
          });
    } catch (RuntimeException e) {
      Sockets.close(reopened);
      throw e;
    }
  }

  synchronized void releasePort() {
    if (hold != null) {
      hold.release();
      hold = null;
    }
  }

  @Override
  public String toString() {
    return "Node " + id + " at " + address;
  }

  private static Leadership leadership(Assembly parts) {
    Domain domain = parts.domain;
    return new Leadership(
        domain.cluster(), domain.features(), domain.configs().broker(), domain.time());
  }
}
