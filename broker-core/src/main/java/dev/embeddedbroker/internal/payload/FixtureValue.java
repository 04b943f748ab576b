package dev.embeddedbroker.internal.payload;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.embeddedbroker.internal.text.Words;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A JSON value. The text of an object or array is as it was written, less its layout. */
record FixtureValue(JsonToken kind, String text) {
  // All but the white space between tokens, so that an editor's layout changes no stored byte.
  private static final Pattern TOKENS = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[^\"\\s]++");

  /** The text that a parser reads, by the offsets that it reports. */
  interface Source {
    String between(long from, long to);
  }

  /** Reads the value at which the parser stands. */
  static FixtureValue at(JsonParser parser, Source source) throws IOException {
    JsonToken kind = parser.currentToken();
    if (!kind.isStructStart()) {
      return new FixtureValue(kind, parser.getText());
    }
    long from = parser.currentTokenLocation().getCharOffset();
    parser.skipChildren();
    StringBuilder text = new StringBuilder();
    TOKENS
        .matcher(source.between(from, parser.currentTokenLocation().getCharOffset() + 1))
        .results()
        .forEach(token -> text.append(token.group()));
    return new FixtureValue(kind, text.toString());
  }

  /** Reads the object at which the parser stands. The check sees each name before its value. */
  static Map<String, FixtureValue> fieldsAt(
      JsonParser parser, Source source, Consumer<String> check) throws IOException {
    Map<String, FixtureValue> fields = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = parser.currentName();
      check.accept(name);
      parser.nextToken();
      if (fields.put(name, at(parser, source)) != null) {
        throw new IllegalArgumentException("it has " + Words.quoted(name) + " twice");
      }
    }
    return fields;
  }

  boolean isNull() {
    return kind == JsonToken.VALUE_NULL;
  }

  String between(long from, long to) {
    return text.substring((int) from, (int) to);
  }
}
