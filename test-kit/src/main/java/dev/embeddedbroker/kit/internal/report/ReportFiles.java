package dev.embeddedbroker.kit.internal.report;

import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the page of a failed test goes. */
public final class ReportFiles {
  private static final String FOLDER = "embedded-broker-reports";
  private static final int LONGEST_NAME = 100;
  private static final int DEEPEST_CLASSES = 4;

  private ReportFiles() {}

  /**
   * Returns the file, or nothing if pages are switched off.
   *
   * @param broker which of the test's brokers it is about, from 1; 0 for the page of a search
   */
  public static Optional<Path> write(
      String html, TestName test, int broker, TargetSettings settings) throws IOException {
    Optional<String> chosen = settings.reports();
    if (chosen
        .filter(value -> value.equalsIgnoreCase("off") || value.equalsIgnoreCase("false"))
        .isPresent()) {
      return Optional.empty();
    }

    Path folder =
        chosen.isPresent()
            ? Path.of(chosen.get())
            : buildFolder(classesOf(test.testClass()), Path.of("")).resolve(FOLDER);

    Path file =
        folder
            .toAbsolutePath()
            .normalize()
            .resolve(fileName(test.toString(), test.uniqueId() + "#" + broker));
    Files.createDirectories(file.getParent());
    return Optional.of(Files.write(file, html.getBytes(StandardCharsets.UTF_8)));
  }

  public static Path buildFolderOf(TestName test) {
    return buildFolder(classesOf(test.testClass()), Path.of(""));
  }

  /** The one that holds the test's classes, or else the one that the project's build tool uses. */
  static Path buildFolder(@Nullable Path classes, Path project) {
    Path folder = classes;
    for (int depth = 0; folder != null && depth < DEEPEST_CLASSES; depth++) {
      if (folder.endsWith("target") || folder.endsWith("build")) {
        return folder;
      }
      folder = folder.getParent();
    }
    boolean gradle =
        Stream.of("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
            .anyMatch(script -> Files.exists(project.resolve(script)));
    return project.resolve(
        gradle && !Files.exists(project.resolve("pom.xml")) ? "build" : "target");
  }

  /** The same for each run of a test, so that pages do not pile up, and legal on any system. */
  public static String fileName(String name, String uniqueId) {
    String safe = name.replaceAll("[^A-Za-z0-9._-]", "_");
    long hash =
        UUID.nameUUIDFromBytes(uniqueId.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits();
    return safe.substring(0, Math.min(safe.length(), LONGEST_NAME))
        + "-"
        + HexFormat.of().toHexDigits(hash, 12)
        + ".html";
  }

  private static @Nullable Path classesOf(Class<?> testClass) {
    CodeSource source = testClass.getProtectionDomain().getCodeSource();
    try {
      return source == null || source.getLocation() == null
          ? null
          : Path.of(source.getLocation().toURI());
    } catch (URISyntaxException | IllegalArgumentException | FileSystemNotFoundException notAFile) {
      return null;
    }
  }
}
