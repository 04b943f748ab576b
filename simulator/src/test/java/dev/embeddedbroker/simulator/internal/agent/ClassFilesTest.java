package dev.embeddedbroker.simulator.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassFilesTest {
  @Test
  void streamOutlivesAnotherClassLoaderOfItsJar(@TempDir Path folder) throws Exception {
    Path jar = folder.resolve("shared.jar");
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("file"));
      out.write(7);
    }
    var other = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null);
    try (InputStream in = ClassFiles.open(other.getResource("file"))) {
      other.getResourceAsStream("file").close();
      other.close();
      assertThat(in.readAllBytes()).containsExactly(7);
    }
  }
}
