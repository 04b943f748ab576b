package dev.embeddedbroker.internal.shared.text;

import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.PropertyResourceBundle;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Configs as users write them. */
public final class ConfigText {
  // Compiled only for a bad file, since each annotated test loads this class.
  private static final String BAD_ESCAPE =
      "^(?!\\s*[#!]).*?(?<!\\\\)(\\\\\\\\)*\\\\u(?!\\p{XDigit}{4})";
  private static final String GARBLED_NAME = "\\x00|^(?!\\s*[#!])\\s*[^\\s=:]*[^\\s!-~]";

  private ConfigText() {}

  /** Reads entries of the form {@code name=value}. */
  public static Map<String, String> parse(String[] entries) {
    Map<String, String> config = new LinkedHashMap<>();
    for (String entry : entries) {
      int equals = entry.indexOf('=');
      String name = equals < 0 ? "" : entry.substring(0, equals).strip();
      if (name.isEmpty()) {
        // What follows the name may be a password.
        String start = entry.strip().split("[^\\w.-]", 2)[0];
        throw new IllegalArgumentException(
            "Config \""
                + start
                + (start.equals(entry.strip()) ? "" : "...")
                + "\" is not of the form name=value");
      }
      if (config.put(name, entry.substring(equals + 1).strip()) != null) {
        throw new IllegalArgumentException("Config \"" + name + "\" is given twice");
      }
    }
    return config;
  }

  public static String of(String name, @Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException("Config \"" + name + "\" has no value");
    }
    return value instanceof Collection<?> items
        ? items.stream().map(String::valueOf).collect(Collectors.joining(","))
        : value.toString();
  }

  /** Reads a properties file in whichever encoding an editor saved it. */
  public static Map<String, String> read(Path file) throws IOException {
    PropertyResourceBundle properties;
    try (BOMInputStream in = TextFiles.open(file)) {
      // From bytes, the JDK reads UTF-8, or Latin-1 if they are not that.
      properties =
          in.hasBOM()
              ? new PropertyResourceBundle(new InputStreamReader(in, in.getBOMCharsetName()))
              : new PropertyResourceBundle(in);
    } catch (IllegalArgumentException badEscape) {
      throw new IllegalArgumentException(
          "Line "
              + firstLine(file, BAD_ESCAPE)
              + " has \\u without four hexadecimal digits. In a path, write / or \\\\ for each \\",
          badEscape);
    }
    // As an unknown name it would be ignored, and with it all that was appended in another
    // encoding.
    if (!properties.keySet().stream().allMatch(name -> name.matches("[ -~]*"))) {
      throw new IllegalArgumentException(
          "Line "
              + firstLine(file, GARBLED_NAME)
              + " has a name with characters that no config has. That happens when a file mixes"
              + " encodings, as after >> in PowerShell. Save the whole file as UTF-8");
    }
    Map<String, String> config = new TreeMap<>();
    // Kafka trims values too, and a trailing space is invisible in an editor.
    properties.keySet().forEach(name -> config.put(name, properties.getString(name).strip()));
    return config;
  }

  private static long firstLine(Path file, String regex) throws IOException {
    Pattern bad = Pattern.compile(regex);
    try (BOMInputStream in = TextFiles.open(file)) {
      return new String(in.readAllBytes(), Objects.toString(in.getBOMCharsetName(), "ISO-8859-1"))
              .lines()
              .takeWhile(line -> !bad.matcher(line).find())
              .count()
          + 1;
    }
  }
}
