package dev.embeddedbroker.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.embeddedbroker.simulator.internal.agent.AgentJar;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a main class in a JVM of its own, which has the agent unless all options are given. */
final class SimulatedJvm {
  private SimulatedJvm() {}

  static String run(Path folder, String option, Class<?> main, String... arguments)
      throws Exception {
    return run(
        folder, List.of("-javaagent:" + AgentJar.writeInto(folder), option), main, arguments);
  }

  static String run(Path folder, List<String> options, Class<?> main, String... arguments)
      throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                AgentJar.javaCommand().toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(1, options);
    command.addAll(List.of(arguments));
    Path output = folder.resolve("output");
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(Long.getLong("stress.minutes", 4), TimeUnit.MINUTES))
          .as(() -> "ends, after: " + contentOf(output.toFile()))
          .isTrue();
      return Files.readString(output).strip();
    } finally {
      process.destroyForcibly();
    }
  }
}
