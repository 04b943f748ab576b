package dev.embeddedbroker.internal.loop;

import dev.embeddedbroker.internal.config.Endpoint;
import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.net.PortHold;
import dev.embeddedbroker.internal.net.Sockets;
import dev.embeddedbroker.internal.protocol.Peer;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One port of a node. It stays the node's while the node is stopped. Its owner does the locking.
 */
public final class Port {
  public final int nodeId;
  public final Peer.Entrance entrance;
  public final Endpoint bound;
  public final Endpoint advertised;
  private final InetSocketAddress address;
  private volatile ServerSocketChannel socket;
  private @Nullable PortHold hold;

  Port(ListenerSpec listener, String route, int nodeId) {
    this.nodeId = nodeId;
    this.entrance = new Peer.Entrance(listener.name(), route);
    Endpoint wanted = listener.bound().get(nodeId);
    socket = Sockets.bind(wanted.host(), wanted.port());
    address = Sockets.addressOf(socket);
    bound = wanted.withPort(address.getPort());
    Endpoint told = listener.advertised().get(nodeId);
    advertised = told.port() == 0 ? told.withPort(address.getPort()) : told;
  }

  /** Binds each listener on every node, or none. */
  public static List<Port> bindAll(List<ListenerSpec> listeners, String routeSuffix) {
    List<Port> ports = new ArrayList<>();
    try {
      for (ListenerSpec listener : listeners) {
        for (int node = 0; node < listener.bound().size(); node++) {
          ports.add(new Port(listener, listener.name().concat(routeSuffix), node));
        }
      }
      return ports;
    } catch (RuntimeException e) {
      ports.forEach(Port::closeSocket);
      throw e;
    }
  }

  public ServerSocketChannel socket() {
    return socket;
  }

  /** Call it before the listener closes, so that the port is never free. */
  public void keep() {
    hold = PortHold.takeOver(socket);
  }

  public void keepOnceClosed(Loop loop) {
    // The JDK frees a port only when the selector next runs, which each call brings nearer.
    ServerSocketChannel closing = socket;
    while (loop.call(parts -> closing.isOpen() || closing.isRegistered())) {
      Thread.onSpinWait();
    }
    if (hold == null) {
      hold = PortHold.take(address);
    }
  }

  public void reopen() {
    ServerSocketChannel handedBack = hold == null ? null : hold.handBack();
    release();
    socket =
        handedBack != null
            ? handedBack
            : Sockets.bind(address.getAddress().getHostAddress(), address.getPort());
  }

  public void closeSocket() {
    Sockets.close(socket);
  }

  public void release() {
    if (hold != null) {
      hold.release();
      hold = null;
    }
  }
}
