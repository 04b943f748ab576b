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
    return isLaidOutByMaven(path) ? LIBRARY : OWN;
  }

  /** A repository can lie anywhere, and has each jar at {@code name/version/name-version.jar}. */
  static boolean isLaidOutByMaven(String path) {
    int file = path.lastIndexOf('/');
    int version = path.lastIndexOf('/', file - 1);
    int name = path.lastIndexOf('/', version - 1);
    return name >= 0
        && path.endsWith(".jar")
        && path.startsWith(path.substring(name, file).replace('/', '-').substring(1), file + 1);
  }

  boolean hasStopPoints() {
    return this == LIBRARY || this == OWN;
  }
}
