package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Runs a main class in a JVM of its own, for checks of heap, threads and output. {@code
 * -Dchild.java.home} picks its JDK.
 */
final class ChildJvm {
  private ChildJvm() {}

  static String run(Class<?> main, String... options) {
    return runOn(System.getProperty("java.class.path"), main, options);
  }

  /** Fails unless it ends by itself with status 0. Returns all that it printed. */
  static String runOn(String classPath, Class<?> main, String... options) {
    String home = System.getProperty("child.java.home", System.getProperty("java.home"));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(home, "bin", "java").toString(),
                "-cp",
                classPath,
                "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(options));
    command.add(main.getName());
    try {
      Path output = Files.createTempFile("child-jvm", ".txt");
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
      // The launcher announces these on standard error.
      builder
          .environment()
          .keySet()
          .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
      Process child = builder.start();
      try {
        boolean ended = child.waitFor(10, TimeUnit.MINUTES);
        String printed = Files.readString(output, StandardCharsets.ISO_8859_1);
        assertThat(ended && child.exitValue() == 0)
            .withFailMessage("%s failed:%n%s", main.getSimpleName(), printed)
            .isTrue();
        return printed;
      } finally {
        child.destroyForcibly().waitFor();
        Files.delete(output);
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
