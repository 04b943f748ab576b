package dev.embeddedbroker.internal.security.oauth;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a token's claims. A JSON library would add megabytes to the jar for this alone. */
final class Json {
  private static final int MAX_DEPTH = 32;
  private static final Pattern SCALAR =
      Pattern.compile("true|false|null|-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  private final String text;
  private int at;

  private Json(String text) {
    this.text = text;
  }

  /**
   * Returns a map, a list, a string, a double, a boolean or null.
   *
   * @throws IllegalArgumentException if the text is not JSON
   */
  static @Nullable Object parse(String text) {
    Json json = new Json(text);
    Object value = json.value(0);
    json.require(text.substring(json.at).isBlank());
    return value;
  }

  private @Nullable Object value(int depth) {
    require(depth < MAX_DEPTH);
    if (take('{')) {
      Map<String, @Nullable Object> members = new HashMap<>();
      for (boolean first = true; !take('}'); first = false) {
        require((first || take(',')) && take('"'));
        String name = restOfString();
        require(take(':'));
        members.put(name, value(depth + 1));
      }
      return members;
    }
    if (take('[')) {
      List<@Nullable Object> items = new ArrayList<>();
      while (!take(']')) {
        require(items.isEmpty() || take(','));
        items.add(value(depth + 1));
      }
      return items;
    }
    return take('"') ? restOfString() : scalar();
  }

  private @Nullable Object scalar() {
    Matcher scalar = SCALAR.matcher(text).region(at, text.length());
    require(scalar.lookingAt());
    at = scalar.end();
    return switch (scalar.group()) {
      case "null" -> null;
      case "true", "false" -> Boolean.valueOf(scalar.group());
      default -> Double.valueOf(scalar.group());
    };
  }

  private String restOfString() {
    StringBuilder string = new StringBuilder();
    for (char next = next(); next != '"'; next = next()) {
      string.append(next == '\\' ? escaped() : next);
    }
    return string.toString();
  }

  private char escaped() {
    char letter = next();
    if (letter == 'u') {
      return (char)
          HexFormat.fromHexDigits(new String(new char[] {next(), next(), next(), next()}));
    }
    int index = "\"\\/bfnrt".indexOf(letter);
    require(index >= 0);
    return "\"\\/\b\f\n\r\t".charAt(index);
  }

  private boolean take(char wanted) {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    boolean found = at < text.length() && text.charAt(at) == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private char next() {
    require(at < text.length());
    return text.charAt(at++);
  }

  private void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("Not JSON at character " + at);
    }
  }
}
