package dev.embeddedbroker.internal.net;

import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.security.tls.Tls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One open port of a node, and its connections. Use it on the broker's thread only. */
public final class Listener {
  private static final int ACCEPT_PAUSE_MILLIS = 100;
  // Far more than the socket buffers hold, so that only a client that never stops is cut short.
  private static final int MOST_READS = 256;

  private final NioServerSocketChannel server;
  private final Set<NioSocketChannel> clients = new HashSet<>();
  private final Peer.Entrance entrance;

  public Listener(
      BrokerThread thread,
      ServerSocketChannel bound,
      int nodeId,
      Peer.Entrance entrance,
      Service service) {
    this.entrance = entrance;
    server = new NioServerSocketChannel(bound);
    server.config().setAllocator(HeapBuffers.ALLOCATOR);
    server
        .pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object accepted) {
                NioSocketChannel client = (NioSocketChannel) accepted;
                try {
                  accept(thread, client, nodeId, service);
                } catch (RuntimeException | Error bug) {
                  service.onBug().accept(bug);
                  client.unsafe().closeForcibly();
                }
              }

              // Out of file descriptors, the port stays ready, and accepting again at once would
              // spin.
              @Override
              public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                server.config().setAutoRead(false);
                thread
                    .loop()
                    .schedule(
                        () -> server.config().setAutoRead(true),
                        ACCEPT_PAUSE_MILLIS,
                        TimeUnit.MILLISECONDS);
              }
            });
    thread.loop().register(server);
  }

  public int connections() {
    return clients.size();
  }

  /** Accepts and reads now, without waiting for the selector, all that clients have sent so far. */
  public void readPending() {
    int known;
    do {
      known = clients.size();
      if (server.isActive() && server.config().isAutoRead()) {
        server.unsafe().read();
      }
    } while (clients.size() > known);
    for (NioSocketChannel client : List.copyOf(clients)) {
      for (int reads = 0;
          reads < MOST_READS && client.isActive() && client.config().isAutoRead();
          reads++) {
        client.unsafe().read();
        if (lastBytesRead(client) <= 0) {
          break;
        }
      }
    }
  }

  @SuppressWarnings("deprecation") // Its successor adds nothing that is needed here.
  private static int lastBytesRead(NioSocketChannel client) {
    return client.unsafe().recvBufAllocHandle().lastBytesRead();
  }

  public boolean isConnectedTo(String clientId) {
    return clients.stream()
        .map(client -> client.pipeline().get(Connection.class))
        .anyMatch(
            connection -> connection != null && connection.peer().clientId().equals(clientId));
  }

  /** Closes the chosen connections, and discards what they have sent. */
  public void drop(Predicate<Peer> chosen) {
    for (NioSocketChannel client : List.copyOf(clients)) {
      Connection connection = client.pipeline().get(Connection.class);
      if (connection != null && chosen.test(connection.peer())) {
        connection.drop();
      }
    }
  }

  /** Closes the port and every connection to it. */
  public void close() {
    server.close();
    List.copyOf(clients).forEach(Channel::close);
  }

  private void accept(BrokerThread thread, NioSocketChannel client, int nodeId, Service service) {
    Traffic traffic = service.traffic();
    InetAddress address = client.remoteAddress().getAddress();
    Map<InetAddress, Integer> countByAddress = traffic.connectionsTo(nodeId);
    Limit reached = limitReached(traffic, countByAddress, address);
    if (reached != null) {
      traffic.limits.reached(reached, "Closed a new connection");
      client.unsafe().closeForcibly();
      return;
    }
    int unsent = (int) traffic.limits.of(Limit.CONNECTION_UNSENT_BYTES);
    client
        .config()
        .setAllocator(HeapBuffers.ALLOCATOR)
        .setWriteBufferWaterMark(new WriteBufferWaterMark((unsent + 1) >>> 1, unsent));
    Peer peer = new Peer(nodeId, address, entrance);
    peer.setFetchAllowance(traffic::fetchAllowance);
    Tls tls = service.security().tls(peer);
    if (tls != null) {
      TlsHandshake.addTo(client.pipeline(), tls, service.security(), peer);
    }
    FrameReader reader = new FrameReader(traffic, service.security());
    Connection connection = new Connection(client, reader, peer, service);
    reader.afterEachRead(connection::decideOnReading);
    client.pipeline().addLast(reader, connection);
    clients.add(client);
    countByAddress.merge(address, 1, Integer::sum);
    traffic.opened();
    client
        .closeFuture()
        .addListener(
            closed -> {
              clients.remove(client);
              countByAddress.computeIfPresent(
                  address, (same, count) -> count == 1 ? null : count - 1);
            });
    thread.loop().register(client);
  }

  private @Nullable Limit limitReached(
      Traffic traffic, Map<InetAddress, Integer> countByAddress, InetAddress address) {
    if (traffic.connections() >= traffic.limits.of(Limit.CONNECTIONS)) {
      return Limit.CONNECTIONS;
    }
    int toNode = 0;
    for (int count : countByAddress.values()) {
      toNode += count;
    }
    if (toNode >= traffic.limits.of(Limit.NODE_CONNECTIONS)
        || clients.size() >= traffic.limits.connectionsTo(entrance.listener())) {
      return Limit.NODE_CONNECTIONS;
    }
    return countByAddress.getOrDefault(address, 0) >= traffic.limits.connectionsFrom(address)
        ? Limit.ADDRESS_CONNECTIONS
        : null;
  }
}
