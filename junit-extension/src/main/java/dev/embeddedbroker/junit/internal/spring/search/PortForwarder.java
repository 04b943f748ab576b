package dev.embeddedbroker.junit.internal.spring.search;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;

/**
 * Passes the connections to one port on to an instance, as a load balancer does. A new connection
 * waits for a successor that is starting, and an open one breaks when its instance crashes.
 */
final class PortForwarder {
  private final ServerSocket listener;
  private final IntSupplier target;
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();

  private PortForwarder(ServerSocket listener, IntSupplier target) {
    this.listener = listener;
    this.target = target;
  }

  static PortForwarder open(int port, IntSupplier target) {
    try {
      PortForwarder forwarder =
          new PortForwarder(new ServerSocket(port, 0, InetAddress.getLoopbackAddress()), target);
      inBackground(forwarder::accept);
      return forwarder;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot take over the application's port " + port, e);
    }
  }

  void close() {
    cut(listener);
    clients.forEach(PortForwarder::cut);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        clients.add(client);
        inBackground(() -> serve(client));
      }
    } catch (IOException closed) {
      close();
    }
  }

  private void serve(Socket client) {
    try (Socket server = new Socket(InetAddress.getLoopbackAddress(), target.getAsInt())) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      inBackground(() -> passRequests(client, server));
      server.getInputStream().transferTo(client.getOutputStream());
    } catch (IOException | IllegalStateException noInstance) {
      // The caller learns of it as from a real server: its connection ends.
    } finally {
      clients.remove(client);
      cut(client);
    }
  }

  private static void passRequests(Socket client, Socket server) {
    try {
      client.getInputStream().transferTo(server.getOutputStream());
      server.shutdownOutput();
    } catch (IOException broken) {
      cut(server);
    }
  }

  private static void cut(Closeable socket) {
    try {
      socket.close();
    } catch (IOException brokenAlready) {
      // It is gone either way.
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "embedded-broker-port");
    thread.setDaemon(true);
    thread.start();
  }
}
