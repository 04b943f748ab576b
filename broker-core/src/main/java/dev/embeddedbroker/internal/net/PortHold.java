package dev.embeddedbroker.internal.net;

import static java.net.StandardSocketOptions.SO_REUSEADDR;
import static java.net.StandardSocketOptions.SO_REUSEPORT;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the port of a stopped node. A socket that is bound but does not listen refuses clients, and
 * stops the system from giving the port to another test's broker or to an outgoing connection.
 *
 * <p>Where two sockets can share a port, each is bound before the one that it follows is closed.
 * The port is then never free, and it does no harm that a process which the JVM is just spawning
 * keeps the closed socket open a moment longer.
 */
public final class PortHold {
  private final SocketChannel socket;

  private PortHold(SocketChannel socket) {
    this.socket = socket;
  }

  /** Takes the port of a listener that is about to close. Returns null if the system cannot. */
  public static @Nullable PortHold takeOver(ServerSocketChannel listener) {
    try {
      share(listener, true);
      return take((InetSocketAddress) listener.getLocalAddress());
    } catch (IOException unshared) {
      return null;
    }
  }

  /** Returns null if the port is already taken. */
  public static @Nullable PortHold take(InetSocketAddress address) {
    try {
      PortHold hold = new PortHold(SocketChannel.open());
      try {
        // Reuse is needed to bind beside the node's closing connections, and must then be denied to
        // others.
        share(hold.socket, true);
        hold.socket.setOption(SO_REUSEADDR, true).bind(address).setOption(SO_REUSEADDR, false);
        share(hold.socket, false);
        return hold;
      } catch (IOException taken) {
        hold.release();
        return null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Opens a listener on the port while it is still held. Returns null if the system cannot. */
  public @Nullable ServerSocketChannel handBack() {
    try {
      ServerSocketChannel listener = ServerSocketChannel.open();
      try {
        share(socket, true);
        share(listener, true);
        listener.bind(socket.getLocalAddress(), Sockets.BACKLOG);
        share(listener, false);
        return listener;
      } catch (IOException unshared) {
        listener.close();
        return null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void release() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void share(NetworkChannel channel, boolean shared) throws IOException {
    if (channel.supportedOptions().contains(SO_REUSEPORT)) {
      channel.setOption(SO_REUSEPORT, shared);
    }
  }
}
