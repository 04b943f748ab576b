package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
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

  // Netty is left out, since it names optional libraries that it never loads here.
  @Test
  void lacksNoClassThatItsCodeNames() throws IOException {
    Pattern className = Pattern.compile("dev/embeddedbroker/[\\w/$-]+");
    Set<String> missing = new TreeSet<>();
    try (JarFile jar = new JarFile(JAR)) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class") && !entry.getName().contains("/shaded/netty/")) {
          String code =
              new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1);
          className
              .matcher(code)
              .results()
              .map(MatchResult::group)
              .filter(name -> jar.getEntry(name + ".class") == null && !isInTheSimulator(name))
              .forEach(name -> missing.add(entry.getName() + " needs " + name));
        }
      }
    }
    assertThat(missing).isEmpty();
  }

  // The simulator is a dependency, with a jar of its own.
  private static boolean isInTheSimulator(String name) {
    return name.startsWith("dev/embeddedbroker/simulator/")
        && ShadedJarIT.class.getResource("/" + name + ".class") != null;
  }

  @Test
  void isAtMostSixAndAHalfMegabytes() {
    assertThat(JAR.length()).isBetween(1L, 6_500_000L);
  }

  @Test
  void namesItsModule() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      assertThat(jar.getManifest().getMainAttributes().getValue("Automatic-Module-Name"))
          .isEqualTo("dev.embeddedbroker");
    }
  }
}
