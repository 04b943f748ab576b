package dev.embeddedbroker.junit.internal.worker;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.net.Socket;

/** One end of the connection between a worker and its parent. */
final class Channel implements Closeable {
  private final Socket socket;
  private final DataInputStream in;
  private final DataOutputStream out;

  Channel(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }

  void send(Message message) throws IOException {
    byte[] bytes = bytesOf(message);
    synchronized (out) {
      out.writeInt(bytes.length);
      out.write(bytes);
      out.flush();
    }
  }

  Message receive() throws IOException, ClassNotFoundException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return (Message) objectOf(bytes);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  static byte[] bytesOf(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
      objects.writeObject(value);
    }
    return bytes.toByteArray();
  }

  static Object objectOf(byte[] bytes) throws IOException, ClassNotFoundException {
    try (ObjectInputStream objects =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          // The user's exceptions may be in a loader below ours.
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type)
              throws IOException, ClassNotFoundException {
            try {
              return super.resolveClass(type);
            } catch (ClassNotFoundException notOurs) {
              return Class.forName(
                  type.getName(), false, Thread.currentThread().getContextClassLoader());
            }
          }
        }) {
      return objects.readObject();
    }
  }
}
