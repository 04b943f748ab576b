package dev.embeddedbroker.simulator.internal.agent;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Writes the agent's jar, and gets it into this JVM. */
public final class AgentJar {
  /** The environment variables from which a JVM takes options. */
  public static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private static final String AGENT = "dev.embeddedbroker.simulator.internal.agent.Agent";
  private static final int ATTACH_SECONDS = 60;

  private AgentJar() {}

  public static Path writeInto(Path folder) throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.putValue("Premain-Class", AGENT);
    attributes.putValue("Agent-Class", AGENT);
    attributes.putValue("Can-Retransform-Classes", "true");
    Path jar = folder.resolve("embedded-broker-agent.jar");
    String name = AGENT.replace('.', '/');
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      out.putNextEntry(new JarEntry(name + ".class"));
      out.write(BootClasses.bytesOf(name));
    }
    return jar;
  }

  public static Path javaCommand() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  /** Attaches the agent, unless the JVM was started with it. */
  static Instrumentation instrumentation() {
    try {
      Optional<Instrumentation> loaded = loaded();
      if (loaded.isEmpty()) {
        attach();
      }
      return loaded
          .or(AgentJar::loaded)
          .orElseThrow(() -> cannotAttach("the JVM did not load it", null));
    } catch (IOException e) {
      throw cannotAttach(e.toString(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cannotAttach("the thread was interrupted", e);
    }
  }

  private static Optional<Instrumentation> loaded() {
    try {
      return Optional.ofNullable(
          (Instrumentation)
              Class.forName(AGENT, true, ClassLoader.getSystemClassLoader())
                  .getField("instrumentation")
                  .get(null));
    } catch (ReflectiveOperationException notThereYet) {
      return Optional.empty();
    }
  }

  private static void attach() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("embedded-broker-");
    folder.toFile().deleteOnExit();
    Path jar = writeInto(folder);
    jar.toFile().deleteOnExit();
    File output = folder.resolve("attach.log").toFile();
    output.deleteOnExit();
    ProcessBuilder command =
        new ProcessBuilder(
            javaCommand().toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            jar.toString(),
            AGENT,
            Long.toString(ProcessHandle.current().pid()),
            jar.toString());
    // They may name an agent or a debugger's port that is meant for the tests.
    command.environment().keySet().removeAll(OPTION_VARIABLES);
    Process attacher = command.redirectErrorStream(true).redirectOutput(output).start();
    try {
      if (!attacher.waitFor(ATTACH_SECONDS, TimeUnit.SECONDS)) {
        throw cannotAttach("the JVM did not answer within " + ATTACH_SECONDS + " s", null);
      }
    } finally {
      attacher.destroyForcibly();
    }
    if (attacher.exitValue() != 0) {
      List<String> lines = Files.readAllLines(output.toPath(), StandardCharsets.ISO_8859_1);
      throw cannotAttach(
          lines.stream()
              .filter(line -> !line.startsWith("\t"))
              .reduce((earlier, cause) -> cause)
              .orElse("exit code " + attacher.exitValue()),
          null);
    }
  }

  private static IllegalStateException cannotAttach(String why, @Nullable Throwable cause) {
    return new IllegalStateException(
        "An application that can crash needs a Java agent, which could not be attached: "
            + why
            + "\nRun the tests on a full JDK, without -XX:+DisableAttachMechanism and -XX:-EnableDynamicAgentLoading."
            + " Or use @FaultTest or @EmbeddedBroker(skipIdleTime = true), whose JVM is started with the agent.",
        cause);
  }
}
