package dev.embeddedbroker.internal.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the port of a stopped node. A socket that is bound but does not listen refuses clients, and
 * stops the system from giving the port to another test's broker or to an outgoing connection.
 */
public final class PortHold {
  private final SocketChannel socket;

  private PortHold(SocketChannel socket) {
    this.socket = socket;
  }

  /** Returns null if the port is already taken. */
  public static @Nullable PortHold take(InetSocketAddress address) {
    try {
      PortHold hold = new PortHold(SocketChannel.open());
      try {
        // Reuse is needed to bind beside the node's closing connections, and must then be denied to
        // others.
        hold.socket
            .setOption(StandardSocketOptions.SO_REUSEADDR, true)
            .bind(address)
            .setOption(StandardSocketOptions.SO_REUSEADDR, false);
        return hold;
      } catch (IOException taken) {
        hold.release();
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
}
