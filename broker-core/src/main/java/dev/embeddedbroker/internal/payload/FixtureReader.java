package dev.embeddedbroker.internal.payload;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.internal.text.Json;
import dev.embeddedbroker.internal.text.Words;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fixture format, and what {@code kcat -J} prints. Users keep these files, so fields may
 * be added, and none may change its meaning.
 */
final class FixtureReader {
  private static final List<String> FIELDS =
      List.of("key", "keyBase64", "value", "valueBase64", "headers", "partition", "timestamp");
  private static final Set<String> OF_KCAT =
      Set.of(
          "payload",
          "ts",
          "tstype",
          "topic",
          "offset",
          "broker",
          "key_schema_id",
          "value_schema_id",
          "key_error",
          "payload_error");

  // All but the white space between tokens, so that an editor's layout changes no stored byte.
  private static final Pattern TOKENS = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[^\"\\s]++");

  private final String source;
  private final String text;
  private final List<NewRecord> records = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private @Nullable String topic;

  /** A JSON value. The text of an object or array is as it was written, less its layout. */
  private record Value(JsonToken kind, String text) {
    boolean isNull() {
      return kind == JsonToken.VALUE_NULL;
    }
  }

  FixtureReader(String source, String text) {
    this.source = source;
    this.text = text;
  }

  Fixture read() {
    int line = 0;
    try (JsonParser parser = Json.FACTORY.createParser(text)) {
      JsonToken token = parser.nextToken();
      boolean inArray = token == JsonToken.START_ARRAY;
      for (token = inArray ? parser.nextToken() : token;
          token != null;
          token = parser.nextToken()) {
        if (inArray && token == JsonToken.END_ARRAY) {
          continue;
        }
        line = parser.currentTokenLocation().getLineNr();
        records.add(record(fields(parser, text, "a record")));
        lines.add(line);
        line = 0;
      }
    } catch (IOException e) {
      int at =
          line == 0 && e instanceof JsonProcessingException json && json.getLocation() != null
              ? json.getLocation().getLineNr()
              : line;
      throw new IllegalArgumentException(
          Fixture.failureAtLine(source, at) + "it is not JSON: " + Words.plain(Json.cause(e)), e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(Fixture.failureAtLine(source, line) + e.getMessage(), e);
    }
    return new Fixture(source, List.copyOf(records), List.copyOf(lines));
  }

  private NewRecord record(Map<String, Value> fields) throws IOException {
    boolean kcat = fields.containsKey("payload") && fields.containsKey("offset");
    for (String name : fields.keySet()) {
      if (!FIELDS.contains(name) && !(kcat && OF_KCAT.contains(name)) && !name.equals("offset")) {
        throw new IllegalArgumentException(
            "the field "
                + Words.quoted(name)
                + " is not one of "
                + FIELDS
                + ". A record's own data goes inside \"value\"");
      }
      if (name.endsWith("_schema_id") || name.endsWith("_error")) {
        throw new IllegalArgumentException(
            "kcat has decoded this record, so its bytes are gone. Capture it without -s");
      }
    }
    String valueField = kcat ? "payload" : "value";
    if (!fields.containsKey(valueField) && !fields.containsKey("valueBase64")) {
      throw new IllegalArgumentException(
          "it has no \"value\". For a tombstone, write \"value\": null");
    }
    requireOneTopic(fields.get("topic"));
    NewRecord record = NewRecord.of(bytes(fields, "key", kcat), bytes(fields, valueField, kcat));
    Value partition = fields.get("partition");
    if (partition != null && !partition.isNull()) {
      record = record.withPartition((int) number("partition", partition, 9, "a number from 0"));
    }
    Value time = fields.get(kcat ? "ts" : "timestamp");
    if (time != null && !time.isNull() && !(kcat && time.text.equals("-1"))) {
      record = record.withTimestamp(millis(time));
    }
    Value headers = fields.get("headers");
    return headers == null || headers.isNull() ? record : withHeaders(record, headers, kcat);
  }

  private void requireOneTopic(@Nullable Value named) {
    if (named != null) {
      if (topic != null && !topic.equals(named.text)) {
        throw new IllegalArgumentException(
            "it is from the topic "
                + Words.quoted(named.text)
                + ", and the lines before are from "
                + Words.quoted(topic)
                + ". A fixture holds one topic");
      }
      topic = named.text;
    }
  }

  private static NewRecord withHeaders(NewRecord bare, Value headers, boolean kcat)
      throws IOException {
    NewRecord record = bare;
    if (!headers.kind.isStructStart()) {
      throw badHeaders();
    }
    try (JsonParser parser = Json.FACTORY.createParser(headers.text)) {
      parser.nextToken();
      while (!parser.nextToken().isStructEnd()) {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
          Map<String, Value> fields = fields(parser, headers.text, "a header");
          Value name = fields.get("name");
          if (name == null
              || name.kind != JsonToken.VALUE_STRING
              || fields.size() != 2
              || !(fields.containsKey("value") || fields.containsKey("valueBase64"))) {
            throw badHeaders();
          }
          record = record.withHeader(unicode(name.text), bytes(fields, "value", kcat));
        } else {
          // A member of an object, or kcat's list of names and values in turn.
          String name = parser.getText();
          if ((!kcat && headers.kind == JsonToken.START_ARRAY)
              || parser.nextToken().isStructEnd()) {
            throw badHeaders();
          }
          record = record.withHeader(unicode(name), bytes(value(parser, headers.text), kcat));
        }
      }
    }
    return record;
  }

  private static IllegalArgumentException badHeaders() {
    return new IllegalArgumentException(
        "\"headers\" must be like {\"source\": \"shop\"} or [{\"name\": \"source\", \"value\": \"shop\"}]");
  }

  private static byte @Nullable [] bytes(Map<String, Value> fields, String name, boolean kcat) {
    Value plain = fields.get(name);
    Value encoded = fields.get(name + "Base64");
    if (encoded == null) {
      return plain == null ? null : bytes(plain, kcat);
    }
    if (plain != null) {
      throw new IllegalArgumentException("it has both \"" + name + "\" and \"" + name + "Base64\"");
    }
    try {
      return encoded.isNull()
          ? null
          : Base64.getDecoder()
              .decode(encoded.text.replaceAll("\\s", "").replace('-', '+').replace('_', '/'));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "\"" + name + "Base64\" is not Base64: " + e.getMessage(), e);
    }
  }

  private static byte @Nullable [] bytes(Value value, boolean kcat) {
    return value.isNull() ? null : RawText.bytes(kcat ? value.text : unicode(value.text));
  }

  private static String unicode(String text) {
    if (!RawText.isUnicode(text)) {
      throw new IllegalArgumentException(
          "it is not UTF-8. Save the file as UTF-8, and put binary data in \"keyBase64\" or \"valueBase64\"");
    }
    return text;
  }

  private static long millis(Value time) {
    try {
      return OffsetDateTime.parse(
              time.text.replace(' ', 'T').replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"))
          .toInstant()
          .toEpochMilli();
    } catch (DateTimeParseException | ArithmeticException notADate) {
      return number(
          "timestamp",
          time,
          18,
          "milliseconds since 1970, or a time with its zone such as 2026-01-31T09:30:00Z");
    }
  }

  private static long number(String name, Value value, int digits, String form) {
    if (!value.text.matches("\\d{1," + digits + "}(\\.0)?")) {
      throw new IllegalArgumentException(
          "the " + name + " must be " + form + ", not " + Words.plain(value.text));
    }
    return Long.parseLong(value.text.replace(".0", ""));
  }

  private static Map<String, Value> fields(JsonParser parser, String within, String what)
      throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new IllegalArgumentException(
          what + " must be a JSON object, such as {\"key\": \"42\", \"value\": \"tea\"}");
    }
    Map<String, Value> fields = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = parser.currentName();
      parser.nextToken();
      if (fields.put(name, value(parser, within)) != null) {
        throw new IllegalArgumentException("it has " + Words.quoted(name) + " twice");
      }
    }
    return fields;
  }

  private static Value value(JsonParser parser, String within) throws IOException {
    JsonToken kind = parser.currentToken();
    if (!kind.isStructStart()) {
      return new Value(kind, parser.getText());
    }
    int from = (int) parser.currentTokenLocation().getCharOffset();
    parser.skipChildren();
    return new Value(
        kind,
        TOKENS
            .matcher(within)
            .region(from, (int) parser.currentTokenLocation().getCharOffset() + 1)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.joining()));
  }
}
