package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the README and the pages under docs/ to the repository that they describe. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Path DOCS = ROOT.resolve("docs");
  private static final Path INDEX = DOCS.resolve("README.md");
  private static final Set<String> GENERATED = Set.of("target", "build", "node_modules");

  // FirstTestGuideTest runs the first of these, and the second shows no code for users.
  private static final Set<Path> NOT_QUOTED =
      Set.of(DOCS.resolve("first-test.md"), DOCS.resolve("architecture.md"));

  private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\\R(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
  private static final List<Path> FILES = new ArrayList<>();

  @BeforeAll
  static void listFiles() throws IOException {
    Files.walkFileTree(
        ROOT,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            String name = folder.getFileName().toString();
            return GENERATED.contains(name) || name.matches("\\.\\w.*")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            FILES.add(file);
            return FileVisitResult.CONTINUE;
          }
        });
  }

  @Test
  void eachJavaBlockStandsInATestOrAnExample() {
    List<String> sources =
        filesEndingIn(".java")
            .filter(ManualTest::isRunByTheBuild)
            .map(file -> withoutSpace(read(file)))
            .toList();
    List<String> blocks =
        filesEndingIn(".md")
            .filter(page -> page.startsWith(DOCS) || page.equals(ROOT.resolve("README.md")))
            .filter(page -> !NOT_QUOTED.contains(page))
            .flatMap(page -> matches(JAVA_BLOCK, read(page)))
            .toList();

    assertThat(blocks)
        .isNotEmpty()
        .filteredOn(
            block -> {
              // A page may close a method or a class before its source does.
              String code = withoutSpace(block).replaceFirst("}+$", "");
              return sources.stream().noneMatch(source -> source.contains(code));
            })
        .as("Java blocks that no test or example has")
        .isEmpty();
  }

  @Test
  void eachRelativeLinkResolves() {
    assertThat(links(INDEX)).isNotEmpty();
    assertThat(
            filesEndingIn(".md")
                .flatMap(
                    page ->
                        links(page)
                            .filter(link -> !resolves(page, link))
                            .map(link -> ROOT.relativize(page) + ": " + link)))
        .as("Broken links")
        .isEmpty();
  }

  @Test
  void indexListsEachPage() {
    assertThat(links(INDEX).map(DOCS::resolve))
        .containsAll(
            filesEndingIn(".md")
                .filter(page -> page.startsWith(DOCS) && !page.equals(INDEX))
                .toList());
  }

  private static boolean isRunByTheBuild(Path source) {
    Path path = ROOT.relativize(source);
    return path.startsWith("examples")
        || path.subpath(1, path.getNameCount()).startsWith("src/test");
  }

  private static boolean resolves(Path page, String link) {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
    return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
  }

  /** As GitHub makes them from headings. */
  private static List<String> anchors(Path page) {
    return matches(HEADING, prose(page))
        .map(text -> text.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static Stream<String> links(Path page) {
    return matches(LINK, prose(page));
  }

  private static String prose(Path page) {
    return read(page).replaceAll("(?s)```.*?```", "");
  }

  private static Stream<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1));
  }

  private static String withoutSpace(String code) {
    return code.replaceAll("\\s+", "");
  }

  private static Stream<Path> filesEndingIn(String ending) {
    return FILES.stream().filter(file -> file.toString().endsWith(ending));
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
