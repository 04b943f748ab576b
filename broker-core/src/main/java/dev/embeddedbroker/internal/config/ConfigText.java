package dev.embeddedbroker.internal.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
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
        throw new IllegalArgumentException(
            "Config \"" + entry + "\" is not of the form name=value");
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
    Properties properties = new Properties();
    properties.load(new StringReader(decode(Files.readAllBytes(file))));
    Map<String, String> config = new TreeMap<>();
    // Kafka trims values too, and a trailing space is invisible in an editor.
    properties
        .stringPropertyNames()
        .forEach(name -> config.put(name, properties.getProperty(name).strip()));
    return config;
  }

  private static String decode(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
    if (mark == 0xFEFF || mark == 0xFFFE) {
      return new String(bytes, StandardCharsets.UTF_16);
    }
    try {
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return !text.isEmpty() && text.charAt(0) == 0xFEFF ? text.substring(1) : text;
    } catch (CharacterCodingException notUtf8) {
      return new String(bytes, StandardCharsets.ISO_8859_1);
    }
  }
}
