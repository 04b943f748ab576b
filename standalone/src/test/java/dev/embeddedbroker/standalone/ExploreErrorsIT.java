package dev.embeddedbroker.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the command {@code explore} of the built jar says when it cannot search. */
@EnabledOnOs(OS.LINUX)
class ExploreErrorsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void applicationThatCannotStartShowsItsExitCodeAndOutput(String test) throws Exception {
    try (Program search = explore("--test-seconds=60", test)) {
      assertThat(search.awaitExit()).isOne();
      assertThat(String.join("\n", search.out()))
          .containsPattern("The application exited .*with code 127")
          .containsPattern("no-such-app: .*not found");
    }
  }

  @Test
  void refusesATimeLimitThatNoTestCanMeet() throws Exception {
    try (Program search = explore("--test-seconds=-1", "true")) {
      assertThat(search.awaitExit()).isEqualTo(2);
      assertThat(search.err())
          .containsExactly("embedded-broker: --test-seconds must be at least 1, not -1");
    }
  }

  private Program explore(String flag, String test) throws IOException {
    return Program.standalone(
        "explore",
        flag,
        "--reports=off",
        "--junit-xml=" + folder.resolve("explore.xml"),
        "--app=no-such-app",
        "--",
        test);
  }
}
