package dev.embeddedbroker.compat.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Reads sources, because no class path has all the modules. No type of a closed room can reach them
 * unnamed: the core's own architecture test keeps such types out of the open packages.
 */
class ModuleBordersTest {
  private static final String CORE = "dev\\.embeddedbroker\\.internal\\.";
  private static final List<Path> SOURCES = new ArrayList<>();

  @BeforeAll
  static void findTheOtherModules() throws IOException {
    List<String> modules =
        Pattern.compile("<module>(.*)</module>")
            .matcher(Files.readString(Path.of("../pom.xml")))
            .results()
            .map(module -> module.group(1))
            .toList();
    assertThat(modules).contains("broker-core", "search", "standalone", "adapters/junit4");
    for (String module : modules) {
      Path main = Path.of("..", module, "src/main/java");
      if (!module.equals("broker-core") && Files.exists(main)) {
        try (Stream<Path> files = Files.walk(main)) {
          files.filter(file -> file.toString().endsWith(".java")).forEach(SOURCES::add);
        }
      }
    }
  }

  @Test
  void modulesSeeOnlyTheHooksAndTheSharedCode() throws IOException {
    assertThat(sourcesWith(CORE + "(?!hooks\\.|shared\\.)\\w")).isEmpty();
  }

  @Test
  void onlyRealTargetsShareTheInsidesOfHandles() throws IOException {
    Path remote = Path.of("../test-kit/src/main/java/dev/embeddedbroker/kit/internal/remote");

    assertThat(sourcesWith(CORE + "shared\\.(wait|handle)\\."))
        .isNotEmpty()
        .allMatch(file -> file.startsWith(remote));
  }

  @Test
  void noModuleCastsAHandleToItsHooks() throws IOException {
    assertThat(sourcesWith("\\((Hookable|TestHooks|BuilderHooks|RegistryHost)\\) *\\w")).isEmpty();
  }

  private static List<Path> sourcesWith(String regex) throws IOException {
    Pattern pattern = Pattern.compile(regex);
    List<Path> found = new ArrayList<>();
    for (Path file : SOURCES) {
      if (pattern.matcher(Files.readString(file)).find()) {
        found.add(file);
      }
    }
    return found;
  }
}
