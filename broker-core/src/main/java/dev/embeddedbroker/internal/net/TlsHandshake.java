package dev.embeddedbroker.internal.net;

import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.security.Mismatch;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.tls.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import javax.net.ssl.SSLEngine;

/** Puts TLS on a connection, and learns from its certificate who the client is. */
final class TlsHandshake extends ChannelInboundHandlerAdapter {
  private final Tls tls;
  private final Security security;
  private final SSLEngine engine;
  private final Peer peer;
  private boolean identified;

  private TlsHandshake(Tls tls, Security security, SSLEngine engine, Peer peer) {
    this.tls = tls;
    this.security = security;
    this.engine = engine;
    this.peer = peer;
  }

  static void addTo(ChannelPipeline pipeline, Tls tls, Security security, Peer peer) {
    SSLEngine engine = tls.newEngine();
    SslHandler handler = new SslHandler(engine);
    // The client may be stopped in a debugger.
    handler.setHandshakeTimeoutMillis(0);
    pipeline.addLast(handler, new TlsHandshake(tls, security, engine, peer));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    if (!identified) {
      String principal = tls.principalOf(engine.getSession());
      if (principal == null) {
        ((ByteBuf) bytes).release();
        context.close();
        return;
      }
      peer.authenticatedAs(principal);
      identified = true;
    }
    context.fireChannelRead(bytes);
  }

  // What cannot be decrypted is the client's mistake, and the alert for it has been sent.
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof DecoderException && cause.getCause() instanceof IOException io) {
      if (!identified) {
        security.note(Mismatch.FAILED_TLS_HANDSHAKE);
      }
      context.fireExceptionCaught(io);
    } else {
      context.fireExceptionCaught(cause);
    }
  }
}
