package dev.embeddedbroker.simulator.internal.agent;

import dev.embeddedbroker.simulator.internal.boot.Frames;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whose class it is, which decides where a thread may stop in it. */
enum Origin {
  JDK,
  /** It outlives an instance, so no thread stops in it. */
  SERVICE,
  LIBRARY,
  /** The user's: it comes from a folder, or from a jar outside the caches of the build tools. */
  OWN;

  private static final List<String> CACHES =
      List.of(
          "/.m2/",
          "/repository/",
          "/.gradle/",
          "/modules-2/",
          "/.ivy2/",
          "/coursier/",
          "/Coursier/",
          "/.cache/");

  static Origin of(String name, @Nullable ClassLoader loader, @Nullable ProtectionDomain domain) {
    if (loader == null
        || loader == ClassLoader.getPlatformClassLoader()
        || name.startsWith("jdk/")) {
      return JDK;
    }
    if (Frames.isService(name.replace('/', '.'))) {
      return SERVICE;
    }
    CodeSource source = domain == null ? null : domain.getCodeSource();
    String path =
        source == null || source.getLocation() == null ? null : source.getLocation().getPath();
    if (path == null) {
      return LIBRARY;
    }
    for (String cache : CACHES) {
      if (path.endsWith(".jar") && path.contains(cache)) {
        return LIBRARY;
      }
    }
    return OWN;
  }

  boolean hasStopPoints() {
    return this == LIBRARY || this == OWN;
  }
}
