package dev.embeddedbroker;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.protocol.ApiMessage;

/** A socket to a broker's first node, for what no real client would send. */
public final class RawClient implements Exchanger, AutoCloseable {
  private final Socket socket = new Socket();

  public RawClient(Broker broker) {
    this(broker.node(0).address());
  }

  RawClient(String address) {
    int colon = address.lastIndexOf(':');
    try {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(60_000);
      socket.connect(
          new InetSocketAddress(
              address.substring(0, colon), Integer.parseInt(address.substring(colon + 1))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] withLength(byte[] frame) {
    return ByteBuffer.allocate(Integer.BYTES + frame.length)
        .putInt(frame.length)
        .put(frame)
        .array();
  }

  /** Returns false if the broker has closed the connection. */
  public boolean write(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
      return true;
    } catch (IOException closed) {
      return false;
    }
  }

  public boolean send(ApiMessage request, int version) {
    return write(withLength(Frames.request(request, version)));
  }

  /** The next frame, or null once the broker has closed the connection. */
  public byte[] receive() {
    try {
      DataInputStream input = new DataInputStream(socket.getInputStream());
      byte[] frame = new byte[input.readInt()];
      input.readFully(frame);
      return frame;
    } catch (java.io.EOFException | java.net.SocketException closed) {
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public byte[] exchange(byte[] frame) {
    write(withLength(frame));
    return Objects.requireNonNull(receive(), "The broker closed the connection");
  }

  public boolean isServed() {
    return send(new ApiVersionsRequestData(), 0) && receive() != null;
  }

  /** Says that no more will come, and reads until the broker closes its side. */
  public void finish() {
    try {
      socket.shutdownOutput();
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    } catch (java.net.SocketException reset) {
      close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
