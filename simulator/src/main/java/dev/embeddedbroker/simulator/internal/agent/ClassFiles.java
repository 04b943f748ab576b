package dev.embeddedbroker.simulator.internal.agent;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** Reads the files of classes. */
final class ClassFiles {
  private ClassFiles() {}

  /** Takes a name with slashes. Nothing for a class that was generated, or whose file is gone. */
  static Optional<byte[]> read(Class<?> beside, String name) throws IOException {
    URL file = beside.getResource("/" + name + ".class");
    if (file == null) {
      return Optional.empty();
    }
    try (InputStream in = open(file)) {
      return Optional.of(in.readAllBytes());
    } catch (FileNotFoundException | NoSuchFileException deleted) {
      return Optional.empty();
    }
  }

  /** A jar in the JDK's cache is closed with any class loader that has read from it. */
  static InputStream open(URL file) throws IOException {
    URLConnection connection = file.openConnection();
    connection.setUseCaches(false);
    return connection.getInputStream();
  }
}
