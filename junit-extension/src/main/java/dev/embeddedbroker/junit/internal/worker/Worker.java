package dev.embeddedbroker.junit.internal.worker;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;

/** A worker's process, as its parent sees it. */
public final class Worker implements AutoCloseable {
  private static final int ACCEPT_MILLIS = 200;
  private static final int SECRET_MILLIS = 10_000;
  private static final int SECONDS_TO_END = 20;
  private static final int LINES_KEPT = 20;

  private final Process process;
  private final Channel channel;
  private final Printed printed;

  private Worker(Process process, Channel channel, Printed printed) {
    this.process = process;
    this.channel = channel;
    this.printed = printed;
  }

  /** Throws IllegalStateException, with what the JVM printed, if it does not start. */
  public static Worker start(WorkerCommand command) {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Path folder = Files.createTempDirectory("embedded-broker-");
      try {
        return connect(command.writeInto(folder).redirectErrorStream(true).start(), server);
      } finally {
        delete(folder.toFile());
      }
    } catch (IOException e) {
      throw new IllegalStateException("The JVM that skips idle time could not be started: " + e, e);
    }
  }

  public void send(Message message) {
    try {
      channel.send(message);
    } catch (IOException hasEnded) {
      // The next receive says how.
      process.destroyForcibly();
    }
  }

  /** Prints what the worker prints, and returns its next other message. */
  public Message receive() {
    try {
      Message message = channel.receive();
      for (; message instanceof Message.Output output; message = channel.receive()) {
        (output.error() ? System.err : System.out).print(output.text());
      }
      return message;
    } catch (IOException | ClassNotFoundException e) {
      close();
      String why =
          e instanceof EOFException || e instanceof SocketException
              ? "ended with the exit code "
                  + process.exitValue()
                  + ". Did the test or its application call System.exit?"
              : "sent what cannot be read: " + e;
      return new Message.Lost(
          new Thrown(
              new IllegalStateException("The JVM that ran this test " + why + printed.last())),
          false);
    }
  }

  /** The worker ends when its connection does, and so also when this JVM is killed. */
  @Override
  public void close() {
    try {
      channel.close();
      process.waitFor(SECONDS_TO_END, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      process.toHandle().destroyForcibly();
      process.onExit().join();
    }
  }

  // Any process can reach the port, so nothing is deserialized before the secret has come.
  private static Worker connect(Process process, ServerSocket server) throws IOException {
    Printed printed = new Printed(process);
    String secret = UUID.randomUUID().toString();
    try {
      try (OutputStream in = process.getOutputStream()) {
        in.write((server.getLocalPort() + " " + secret).getBytes(StandardCharsets.US_ASCII));
      } catch (IOException endedAtOnce) {
        process.onExit().join();
      }
      server.setSoTimeout(ACCEPT_MILLIS);
      while (process.isAlive() && !Thread.currentThread().isInterrupted()) {
        Optional<Socket> socket = accept(server, secret.getBytes(StandardCharsets.US_ASCII));
        if (socket.isPresent()) {
          return new Worker(process, new Channel(socket.get()), printed);
        }
      }
      throw new IllegalStateException(
          "The JVM that skips idle time did not start. It gets this JVM's options and a Java agent, so check those."
              + printed.last());
    } catch (IOException | RuntimeException e) {
      process.destroyForcibly();
      throw e;
    }
  }

  private static Optional<Socket> accept(ServerSocket server, byte[] secret) throws IOException {
    Socket socket = null;
    try {
      socket = server.accept();
      socket.setSoTimeout(SECRET_MILLIS);
      if (MessageDigest.isEqual(secret, socket.getInputStream().readNBytes(secret.length))) {
        socket.setSoTimeout(0);
        return Optional.of(socket);
      }
      socket.close();
    } catch (SocketTimeoutException notYet) {
      if (socket != null) {
        socket.close();
      }
    }
    return Optional.empty();
  }

  // Windows keeps the agent's jar until the worker has ended.
  private static void delete(File folder) {
    boolean emptied = true;
    List<File> files = List.of(Objects.requireNonNull(folder.listFiles()));
    for (File file : files) {
      emptied &= file.delete();
    }
    if (!emptied || !folder.delete()) {
      folder.deleteOnExit();
      files.forEach(File::deleteOnExit);
    }
  }

  /** What the process writes past {@code System.out}, such as the JVM's own complaints. */
  private static final class Printed {
    private final Deque<String> lines = new ConcurrentLinkedDeque<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    Printed(Process process) {
      Thread reader = new Thread(() -> read(process), "embedded-broker-worker-output");
      reader.setDaemon(true);
      reader.start();
    }

    String last() {
      ended.completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
      return lines.isEmpty() ? "" : "\nIts last words:\n" + String.join("\n", lines);
    }

    private void read(Process process) {
      try (BufferedReader output = process.inputReader()) {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
          System.err.println(line);
          lines.add(line);
          if (lines.size() > LINES_KEPT) {
            lines.poll();
          }
        }
        ended.complete(true);
      } catch (IOException closed) {
        ended.complete(false);
      }
    }
  }
}
