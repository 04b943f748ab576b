package dev.embeddedbroker.internal.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;

/** Binds ports with the JDK alone, so that a broker can start before Netty has loaded. */
public final class Sockets {
  static final int BACKLOG = 1024;

  private Sockets() {}

  /** Clients that connect from now on wait in the backlog until a listener takes the socket. */
  public static ServerSocketChannel bind(String host, int port) {
    try {
      ServerSocketChannel socket = ServerSocketChannel.open();
      try {
        return socket.bind(new InetSocketAddress(InetAddress.getByName(host), port), BACKLOG);
      } catch (IOException e) {
        socket.close();
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot listen on " + host + ":" + port + ": " + e.getMessage(), e);
    }
  }

  public static InetSocketAddress addressOf(ServerSocketChannel socket) {
    try {
      return (InetSocketAddress) socket.getLocalAddress();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void close(ServerSocketChannel socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
