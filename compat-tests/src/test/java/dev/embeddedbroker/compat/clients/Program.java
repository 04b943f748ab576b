package dev.embeddedbroker.compat.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A child process, with its output in files so that it never blocks on a full pipe. */
final class Program implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(240);

  private final List<String> command;
  private final Path out = Files.createTempFile("program", ".out");
  private final Path err = Files.createTempFile("program", ".err");
  private final Process process;

  Program(List<String> command, String input) throws IOException {
    this.command = command;
    process =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try (var stdin = process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    }
  }

  /** Runs a command that must succeed, and returns the lines that it printed. */
  static List<String> run(List<String> command, String input) throws Exception {
    try (Program program = new Program(command, input)) {
      assertThat(program.awaitExit()).as("exit code of %s", program).isZero();
      return program.out();
    }
  }

  static List<String> java(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
    command.addAll(List.of(arguments));
    return command;
  }

  static Program standalone(String... flags) throws IOException {
    List<String> command = java("-jar", System.getProperty("standalone.jar"));
    command.addAll(List.of(flags));
    return new Program(command, "");
  }

  /** Waits for the stand-alone broker's first line, and returns the address in it. */
  String awaitAddress() throws IOException {
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(PATIENCE)
        .until(() -> Files.readString(out).endsWith("\n") || !process.isAlive());
    assertThat(out())
        .as("output of %s", this)
        .singleElement()
        .asString()
        .startsWith("Listening on ");
    return out().get(0).substring("Listening on ".length());
  }

  /** Waits for a line that begins so, and returns its rest. */
  String awaitLine(String start) throws IOException {
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(PATIENCE)
        .until(
            () ->
                !process.isAlive()
                    || Files.readString(out)
                        .matches("(?s)(.*\n)?" + Pattern.quote(start) + ".*\n"));
    return out().stream()
        .filter(line -> line.startsWith(start))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No such line from " + this))
        .substring(start.length());
  }

  int awaitExit() throws InterruptedException {
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
        .as("end of %s", this)
        .isTrue();
    return process.exitValue();
  }

  /** Asks the process to end, as a service manager would, and returns its error output. */
  List<String> stop() throws Exception {
    process.destroy();
    awaitExit();
    return err();
  }

  List<String> out() throws IOException {
    return Files.readAllLines(out);
  }

  List<String> err() throws IOException {
    return Files.readAllLines(err);
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.delete(out);
    Files.delete(err);
  }

  @Override
  public String toString() {
    try {
      return command.stream().filter(word -> word.length() < 200).toList()
          + ", which printed "
          + out()
          + " and "
          + err();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
