package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

/** What users put on their class path must have nothing to clash with. */
class ShadedJarIT {
  private static final File JAR = new File(System.getProperty("library.jar"));

  @Test
  void holdsNothingOutsideOurOwnFolders() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      List<String> files =
          jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName).toList();

      assertThat(files)
          .anyMatch(name -> name.startsWith("dev/embeddedbroker/internal/shaded/kafka/"));
      assertThat(files)
          .filteredOn(name -> !name.startsWith("dev/embeddedbroker/"))
          .containsExactlyInAnyOrder(
              "META-INF/MANIFEST.MF",
              "META-INF/dev.embeddedbroker/LICENSE",
              "META-INF/dev.embeddedbroker/NOTICE");
    }
  }

  @Test
  void isAtMostSixMegabytes() {
    assertThat(JAR.length()).isBetween(1L, 6_000_000L);
  }

  @Test
  void namesItsModule() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      assertThat(jar.getManifest().getMainAttributes().getValue("Automatic-Module-Name"))
          .isEqualTo("dev.embeddedbroker");
    }
  }
}
