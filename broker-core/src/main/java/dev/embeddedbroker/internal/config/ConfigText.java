package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.internal.text.TextFiles;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.PropertyResourceBundle;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Configs as users write them. */
public final class ConfigText {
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
              + lineOfBadEscape(file)
              + " has \\u without four hexadecimal digits. In a path, write / or \\\\ for each \\",
          badEscape);
    }
    Map<String, String> config = new TreeMap<>();
    // Kafka trims values too, and a trailing space is invisible in an editor.
    properties.keySet().forEach(name -> config.put(name, properties.getString(name).strip()));
    return config;
  }

  private static long lineOfBadEscape(Path file) throws IOException {
    Pattern bad = Pattern.compile("^(?!\\s*[#!]).*?(?<!\\\\)(\\\\\\\\)*\\\\u(?!\\p{XDigit}{4})");
    return Files.readString(file, StandardCharsets.ISO_8859_1)
            .replace("\0", "")
            .lines()
            .takeWhile(line -> !bad.matcher(line).find())
            .count()
        + 1;
  }
}
