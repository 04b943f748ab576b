package dev.embeddedbroker.kit.internal.targets;

import dev.embeddedbroker.internal.shared.text.ConfigText;
import dev.embeddedbroker.internal.shared.time.DefaultTimeout;
import dev.embeddedbroker.kit.SetupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code embeddedbroker.*} settings: from configuration parameters, or else the environment.
 */
public final class TargetSettings {
  private static final String PREFIX = "embeddedbroker.";
  private static final Pattern ADDRESS = Pattern.compile("(?:[\\w.-]+|\\[[\\w:.%]+]):(\\d{1,5})");
  private static final int HIGHEST_PORT = 65_535;

  private final Function<String, Optional<String>> parameters;
  private final Function<String, @Nullable String> environment;

  public TargetSettings(
      Function<String, Optional<String>> parameters,
      Function<String, @Nullable String> environment) {
    this.parameters = parameters;
    this.environment = environment;
  }

  /** From the system properties, or else the environment. */
  public static TargetSettings ofThisJvm() {
    return new TargetSettings(
        name -> Optional.ofNullable(System.getProperty(name)), System::getenv);
  }

  public boolean isEmbedded() {
    return target().equalsIgnoreCase("embedded");
  }

  public String target() {
    return get("target").orElse("embedded");
  }

  /** The target, which is to be a list of addresses. */
  public String bootstrapServers() {
    for (String address : target().split(",", -1)) {
      Matcher matcher = ADDRESS.matcher(address.strip());
      int port = matcher.matches() ? Integer.parseInt(matcher.group(1)) : 0;
      if (port < 1 || port > HIGHEST_PORT) {
        throw new SetupException(
            PREFIX
                + "target is \""
                + target()
                + "\", but must be embedded, testcontainers or host:port");
      }
    }
    return target();
  }

  public boolean strict() {
    String value = get("strict").orElse("false");
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new SetupException(PREFIX + "strict is \"" + value + "\", but must be true or false");
    }
    return Boolean.parseBoolean(value);
  }

  public Duration timeout() {
    try {
      return DefaultTimeout.parse(get("timeout").orElse(null));
    } catch (IllegalArgumentException e) {
      throw new SetupException(String.valueOf(e.getMessage()), e);
    }
  }

  /** The folder for the pages of failed tests, or {@code off}. */
  public Optional<String> reports() {
    return get("reports");
  }

  public Optional<String> image() {
    return get("image");
  }

  public Map<String, String> clientConfig() {
    return file("client.properties");
  }

  public Map<String, String> containerConfig() {
    return file("container.properties");
  }

  private Map<String, String> file(String name) {
    Optional<String> path = get(name);
    try {
      return path.isEmpty() ? Map.of() : ConfigText.read(Path.of(path.get()));
    } catch (IOException | IllegalArgumentException e) {
      throw new SetupException(
          PREFIX
              + name
              + " names "
              + new File(path.orElseThrow()).getAbsolutePath()
              + ", which "
              + (e instanceof NoSuchFileException
                  ? "does not exist"
                  : "cannot be read: " + e.getMessage()),
          e);
    }
  }

  /** Takes the name without its prefix. */
  public Optional<String> get(String name) {
    String variable = (PREFIX + name).toUpperCase(Locale.ROOT).replace('.', '_');
    // Build tools pass an unset property on as an empty one.
    return parameters
        .apply(PREFIX + name)
        .filter(value -> !value.isBlank())
        .or(
            () ->
                Optional.ofNullable(environment.apply(variable)).filter(value -> !value.isBlank()))
        .map(String::strip);
  }
}
