package dev.embeddedbroker.kit.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportFilesTest {
  @TempDir Path folder;

  @Test
  void buildFolderIsTheOneWithTheClassesOrElseThatOfTheBuildTool() throws IOException {
    assertThat(ReportFiles.buildFolder(folder.resolve("a/target/test-classes"), folder))
        .isEqualTo(folder.resolve("a/target"));
    assertThat(ReportFiles.buildFolder(folder.resolve("a/build/classes/java/test"), folder))
        .isEqualTo(folder.resolve("a/build"));
    assertThat(ReportFiles.buildFolder(null, folder)).isEqualTo(folder.resolve("target"));
    Files.createFile(folder.resolve("build.gradle.kts"));
    assertThat(ReportFiles.buildFolder(folder.resolve("a/out/test/classes"), folder))
        .isEqualTo(folder.resolve("build"));
  }

  @Test
  void fileNamesAreSafeAndShort() {
    assertThat(ReportFiles.fileName("T.a/../b: \"c\"?" + "x".repeat(300), "id"))
        .matches("T\\.a_\\.\\._b[\\w-]+\\.html")
        .hasSizeLessThan(130);
  }
}
