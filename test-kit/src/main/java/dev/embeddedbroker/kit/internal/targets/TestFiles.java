package dev.embeddedbroker.kit.internal.targets;

import dev.embeddedbroker.internal.shared.text.ClassPathFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Consumer;

/** The files that annotations name: on the class path, or else from the working directory. */
final class TestFiles {
  private static final String CLASS_PATH = "classpath:";

  private TestFiles() {}

  static void read(String name, Consumer<Path> reader) {
    String plain = name.startsWith(CLASS_PATH) ? name.substring(CLASS_PATH.length()) : name;
    URL resource =
        Thread.currentThread().getContextClassLoader().getResource(plain.replaceFirst("^/", ""));
    try {
      if (resource == null) {
        reader.accept(Path.of(plain).toAbsolutePath());
      } else if (resource.getProtocol().equals("file")) {
        reader.accept(Path.of(resource.toURI()));
      } else {
        readCopy(resource, reader);
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalArgumentException("Cannot read " + name + ": " + e.getMessage(), e);
    }
  }

  private static void readCopy(URL resource, Consumer<Path> reader) throws IOException {
    Path copy =
        Files.createTempFile("embedded-broker-", "-" + resource.getPath().replaceFirst(".*/", ""));
    try (InputStream in = ClassPathFiles.open(resource)) {
      Files.copy(in, copy, StandardCopyOption.REPLACE_EXISTING);
      reader.accept(copy);
    } finally {
      Files.delete(copy);
    }
  }
}
