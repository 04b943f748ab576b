package dev.embeddedbroker.compat.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** With {@code -Dapi.record=true}, it first records this build as the released one. */
class ReleasedApiTest {
  private static final Path RELEASED = Path.of("../config/released-api.txt");
  private static final Pattern INTERNAL =
      Pattern.compile(".*/dev/embeddedbroker/(\\w+/)*internal/.*");

  @Test
  void keepsAllThatTheLastReleaseOffered() throws IOException {
    Set<String> current =
        PublicApi.of(
            new ClassFileImporter()
                .withImportOption(file -> !file.contains("/dev/embeddedbroker/compat/"))
                .withImportOption(file -> !file.matches(INTERNAL))
                .importPackages("dev.embeddedbroker"));
    if (Boolean.getBoolean("api.record")) {
      Files.writeString(RELEASED, String.join("\n", current) + "\n");
    }

    List<String> released = Files.readAllLines(RELEASED);

    assertThat(released).isNotEmpty();
    assertThat(released.stream().filter(line -> !current.contains(line)))
        .as("Lines of config/released-api.txt that this build removes or changes")
        .isEmpty();
  }
}
