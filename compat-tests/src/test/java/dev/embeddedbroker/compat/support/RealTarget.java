package dev.embeddedbroker.compat.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/**
 * Points {@code @EmbeddedBroker} at a real Kafka that has {@link RealKafka#SETTINGS}, if the system
 * property {@code compat.target} is {@code child-jvm} or {@code testcontainers}.
 */
public final class RealTarget implements LauncherSessionListener {
  private static final String TARGET = "embeddedbroker.target";

  @Override
  public void launcherSessionOpened(LauncherSession session) {
    String target = System.getProperty("compat.target", "");
    switch (target) {
      case "" -> {}
      case "child-jvm" -> System.setProperty(TARGET, RealKafka.shared().bootstrapServers());
      case "testcontainers" -> {
        System.setProperty(TARGET, target);
        System.setProperty("embeddedbroker.container.properties", settingsFile().toString());
      }
      default ->
          throw new IllegalArgumentException(
              "compat.target must be child-jvm or testcontainers, not " + target);
    }
  }

  private static Path settingsFile() {
    try {
      Path file = Files.createTempFile("container", ".properties");
      file.toFile().deleteOnExit();
      return Files.write(
          file,
          RealKafka.SETTINGS.entrySet().stream()
              .map(setting -> setting.getKey() + "=" + setting.getValue())
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
