package dev.embeddedbroker.internal.shared.time;

import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How long a wait lasts that is given no time-out. */
public final class DefaultTimeout {
  public static final String SETTING = "embeddedbroker.timeout";

  // A consumer with default settings needs two automatic commits, 10 s, to get over a redelivery.
  private static final Duration USUAL = Duration.ofSeconds(20);

  private DefaultTimeout() {}

  /** From the system property, or else the environment. */
  public static Duration configured() {
    String text = System.getProperty(SETTING, "");
    return parse(text.isBlank() ? System.getenv("EMBEDDEDBROKER_TIMEOUT") : text);
  }

  /**
   * Reads such text as {@code 90s}. A bare number is refused: it could be seconds or milliseconds.
   */
  public static Duration parse(@Nullable String text) {
    if (text == null || text.isBlank()) {
      return USUAL;
    }
    Matcher parts = Pattern.compile("(?i)(\\d{1,9})\\s*(ms|s|m|min|h)").matcher(text.strip());
    long amount = parts.matches() ? Long.parseLong(parts.group(1)) : 0;
    if (amount == 0) {
      throw new IllegalArgumentException(
          SETTING
              + " is "
              + Words.quoted(text)
              + ", but must be a positive whole number and a unit, such as 500ms, 90s, 5m or 1h");
    }
    return switch (parts.group(2).toLowerCase(Locale.ROOT)) {
      case "ms" -> Duration.ofMillis(amount);
      case "s" -> Duration.ofSeconds(amount);
      case "h" -> Duration.ofHours(amount);
      default -> Duration.ofMinutes(amount);
    };
  }
}
