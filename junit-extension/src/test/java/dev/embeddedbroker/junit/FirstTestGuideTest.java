package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/first-test.md as a reader would. */
class FirstTestGuideTest {
  @TempDir Path folder;

  @Test
  void testFailsAsTheGuideSaysAndPassesAfterTheFix() throws Exception {
    String guide = Files.readString(Path.of("../docs/first-test.md"));
    List<String> blocks =
        Pattern.compile("(?s)```java\\R(.*?)```")
            .matcher(guide)
            .results()
            .map(block -> block.group(1))
            .toList();

    assertThat(guide).contains(run(blocks.get(0), blocks.get(1)).failure().getMessage());
    run(blocks.get(0).replaceFirst(" *total \\+= .*", blocks.get(2)), blocks.get(1)).passed(1);
  }

  private Run run(String application, String test) throws Exception {
    Path classes = Files.createTempDirectory(folder, "classes");
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                Files.writeString(classes.resolve("Till.java"), application).toString(),
                Files.writeString(classes.resolve("TillTest.java"), test).toString());
    assertThat(status).isZero();
    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      return Run.of(Map.of("embeddedbroker.reports", "off"), loader.loadClass("TillTest"));
    }
  }
}
