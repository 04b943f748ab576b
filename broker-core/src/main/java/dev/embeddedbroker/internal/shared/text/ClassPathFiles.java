package dev.embeddedbroker.internal.shared.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * Opens files of the class path. The JDK's own streams share one open jar, and they all end when
 * any class loader that has read from that jar is closed.
 */
public final class ClassPathFiles {
  private ClassPathFiles() {}

  /** Reads a file of ours that lies beside a class. */
  public static String text(Class<?> beside, String name) {
    try (InputStream in = open(Objects.requireNonNull(beside.getResource(name), name))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // The simulator has its own, so that an ordinary test need not load it.
  public static InputStream open(URL resource) throws IOException {
    URLConnection connection = resource.openConnection();
    connection.setUseCaches(false);
    return connection.getInputStream();
  }
}
