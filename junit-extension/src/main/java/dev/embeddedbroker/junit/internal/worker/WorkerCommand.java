package dev.embeddedbroker.junit.internal.worker;

import dev.embeddedbroker.simulator.internal.agent.AgentJar;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.launcher.core.LauncherFactory;

/** What a worker inherits of this JVM: its class path, and the options that matter to a test. */
public final class WorkerCommand {
  /** These claim a port or a file, or describe modules, and a worker has only a class path. */
  private static final List<String> NOT_INHERITED =
      List.of(
          "-agentlib:jdwp",
          "-Xrunjdwp",
          "-Xdebug",
          "-Dcom.sun.management.jmxremote",
          "-XX:StartFlightRecording",
          "-Xlog",
          "-XX:ArchiveClassesAtExit",
          "--module-path",
          "--patch-module",
          "--add-modules",
          "--add-reads",
          "-Djdk.module.",
          "-Djava.class.path",
          "-Djava.security.manager=worker.",
          "-Dsun.java.",
          "abort",
          "exit",
          "vfprintf");

  private static final List<String> AGENTS_OF_IDES =
      List.of("idea_rt.jar", "debugger-agent.jar", "javaagent-shaded.jar");

  private final Class<?> testClass;
  private final Class<?> jupiter;
  private final Optional<String> debugPort;

  public WorkerCommand(Class<?> testClass, Class<?> jupiter, Optional<String> debugPort) {
    this.testClass = testClass;
    this.jupiter = jupiter;
    this.debugPort = debugPort;
  }

  public static boolean isDebugged() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .anyMatch(option -> option.startsWith("-agentlib:jdwp") || option.startsWith("-Xrunjdwp"));
  }

  /** The arguments go into a file, since a class path can be too long for a command. */
  ProcessBuilder writeInto(Path folder) throws IOException {
    List<String> options =
        new ArrayList<>(
            ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(WorkerCommand::isInherited)
                .toList());
    if (testClass.desiredAssertionStatus()) {
      // Surefire switches assertions on without an option.
      options.add(0, "-ea");
    }
    // A worker's threads take turns, so further threads for the collector or the optimiser only
    // slow it.
    options.add(0, "-XX:TieredStopAtLevel=1");
    // That flag alone would cut the room for compiled code to a fifth of this, its usual size.
    options.add(0, "-XX:ReservedCodeCacheSize=240m");
    // Some libraries spin on a field that is not volatile as they close. An ordinary test may get
    // away with that, but a search closes often enough for the loop to be compiled, and never to
    // end.
    options.add(0, "-XX:-UseLoopInvariantCodeMotion");
    if (options.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
      options.add("-XX:+UseSerialGC");
    }
    debugPort.ifPresent(
        port ->
            options.add(
                "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=localhost:" + port));
    options.addAll(
        List.of(
            "-javaagent:" + AgentJar.writeInto(folder),
            "-cp",
            String.join(File.pathSeparator, classPath()),
            WorkerMain.class.getName()));
    Path file = folder.resolve("arguments");
    Files.write(
        file,
        options.stream().map(WorkerCommand::quoted).toList(),
        Charset.forName(System.getProperty("native.encoding")));
    ProcessBuilder command = new ProcessBuilder(AgentJar.javaCommand().toString(), "@" + file);
    // What they hold is among this JVM's options already.
    command.environment().keySet().removeAll(AgentJar.OPTION_VARIABLES);
    return command;
  }

  private static boolean isInherited(String option) {
    boolean toAModule =
        option.matches("--add-(opens|exports)=.*") && !option.endsWith("ALL-UNNAMED");
    return !toAModule
        && NOT_INHERITED.stream().noneMatch(option::startsWith)
        && !(option.startsWith("-javaagent:")
            && AGENTS_OF_IDES.stream().anyMatch(option::contains));
  }

  private Set<String> classPath() {
    Set<String> entries = new LinkedHashSet<>();
    for (ClassLoader loader = testClass.getClassLoader();
        loader != null;
        loader = loader.getParent()) {
      if (loader instanceof URLClassLoader urls) {
        Stream.of(urls.getURLs()).forEach(url -> pathOf(url).ifPresent(entries::add));
      }
    }
    for (String property :
        List.of("surefire.test.class.path", "java.class.path", "jdk.module.path")) {
      entries.addAll(List.of(System.getProperty(property, "").split(File.pathSeparator)));
    }
    // Build tools bring parts of JUnit that are on no path of the project.
    for (Class<?> needed :
        List.of(
            testClass,
            jupiter,
            LauncherFactory.class,
            TestEngine.class,
            JUnitException.class,
            WorkerMain.class)) {
      Optional.ofNullable(needed.getProtectionDomain().getCodeSource())
          .map(CodeSource::getLocation)
          .flatMap(WorkerCommand::pathOf)
          .ifPresent(entries::add);
    }
    entries.remove("");
    return entries;
  }

  private static Optional<String> pathOf(URL url) {
    try {
      return Optional.of(Path.of(url.toURI()).toString());
    } catch (URISyntaxException | RuntimeException notAFile) {
      return Optional.empty();
    }
  }

  private static String quoted(String argument) {
    return '"'
        + argument
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
        + '"';
  }
}
