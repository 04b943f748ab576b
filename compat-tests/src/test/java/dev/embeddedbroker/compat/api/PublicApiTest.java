package dev.embeddedbroker.compat.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PublicApiTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      textBlock =
          """
          interface A { void a(); }                   -> interface A {}
          interface A { int a(); }                    -> interface A { long a(); }
          interface A { void a(int x); }              -> interface A { void a(long x); }
          interface A { void a(int... x); }           -> interface A { void a(int[] x); }
          interface A { Comparable<Long> a(); }       -> interface A { Comparable<String> a(); }
          interface A { <T> void a(T x); }            -> interface A { <T extends Number> void a(T x); }
          interface A { void a(); }                   -> interface A { void a() throws Exception; }
          interface A { static void a() {} }          -> interface A { default void a() {} }
          interface A extends AutoCloseable {}        -> interface A {}
          class A { public void a() {} }              -> class A { void a() {} }
          class A {}                                  -> final class A {}
          class A {}                                  -> class A { private A() {} }
          enum A { X, Y }                             -> enum A { X }
          @interface A { int a() default 1; }         -> @interface A { int a() default 2; }
          @interface A {}                             -> @interface A { int a(); }
          """)
  void breakingChangeLosesALine(String before, String after) throws IOException {
    assertThat(api(after).containsAll(api(before))).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      textBlock =
          """
          interface A { void a(); }     -> interface A { default void a() {} void b(); }
          interface A { void a(); }     -> interface A extends B {} interface B { void a(); }
          enum A { X }                  -> enum A { W, X }
          @interface A {}               -> @interface A { int a() default 1; }
          """)
  void compatibleChangeKeepsEveryLine(String before, String after) throws IOException {
    assertThat(api(after)).containsAll(api(before));
  }

  private Set<String> api(String declaration) throws IOException {
    Path classes = Files.createTempDirectory(folder, "classes");
    Path source =
        Files.writeString(
            classes.resolve("A.java"), "package dev.embeddedbroker; public " + declaration);
    String place = classes.toString();
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                System.out, System.err, "-proc:none", "-cp", place, "-d", place, source.toString());
    assertThat(status).isZero();
    // Only a loaded class tells ArchUnit of variable arity, and it loads through this.
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      Thread.currentThread().setContextClassLoader(loader);
      return PublicApi.of(new ClassFileImporter().importPath(classes));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
