package dev.embeddedbroker.internal.shared.text;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.Objects;

/**
 * Opens files of the class path. The JDK's own streams share one open jar, and they all end when
 * any class loader that has read from that jar is closed.
 */
public final class ClassPathFiles {
  private ClassPathFiles() {}

  public static InputStream open(Class<?> beside, String name) throws IOException {
    return open(Objects.requireNonNull(beside.getResource(name), name));
  }

  public static InputStream open(URL resource) throws IOException {
    URLConnection connection = resource.openConnection();
    connection.setUseCaches(false);
    return connection.getInputStream();
  }
}
