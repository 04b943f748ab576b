package dev.embeddedbroker.internal.net;

import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.security.Tls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.nio.channels.ServerSocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The open port of one node, and its connections. Use it on the broker's thread only. */
public final class Listener {
  private final NioServerSocketChannel server;
  private final Set<Channel> clients = new HashSet<>();

  public Listener(BrokerThread thread, ServerSocketChannel bound, int nodeId, Service service) {
    server = new NioServerSocketChannel(bound);
    server.config().setAllocator(HeapBuffers.ALLOCATOR);
    server
        .pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object accepted) {
                accept(thread, (NioSocketChannel) accepted, nodeId, service);
              }
            });
    thread.loop().register(server);
  }

  /** Closes the port and every connection to it. */
  public void close() {
    server.close();
    List.copyOf(clients).forEach(Channel::close);
  }

  private void accept(BrokerThread thread, NioSocketChannel client, int nodeId, Service service) {
    client.config().setAllocator(HeapBuffers.ALLOCATOR);
    Peer peer = new Peer(nodeId, client.remoteAddress().getAddress());
    Tls tls = service.tls();
    if (tls != null) {
      TlsHandshake.addTo(client.pipeline(), tls, peer);
    }
    client
        .pipeline()
        .addLast(
            new FrameReader(service.broker().getInt("socket.request.max.bytes")),
            new Connection(client, peer, service));
    clients.add(client);
    client.closeFuture().addListener(closed -> clients.remove(client));
    thread.loop().register(client);
  }
}
