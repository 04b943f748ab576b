package dev.embeddedbroker.internal.payload;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.internal.text.Json;
import dev.embeddedbroker.internal.text.Words;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives the meaning of one record in the fixture format, or as {@code kcat -J} or rpk prints it.
 * Users keep these files, so fields may be added, and none may change its meaning.
 */
final class FixtureRecord {
  private static final List<String> FIELDS =
      List.of("key", "keyBase64", "value", "valueBase64", "headers", "partition", "timestamp");
  private static final Set<String> OF_RPK = Set.of("topic", "value_size");
  private static final Set<String> OF_KCAT =
      Set.of(
          "payload",
          "ts",
          "tstype",
          "topic",
          "broker",
          "key_schema_id",
          "value_schema_id",
          "key_error",
          "payload_error");
  private static final Set<String> OF_A_HEADER = Set.of("name", "key", "value", "valueBase64");
  private static final Pattern NUMBER = Pattern.compile("(\\d{1,18})(\\.0)?");
  private static final Pattern AS_SAVED =
      Pattern.compile(
          "\\{\"key.*,\"partition\":\\d+(,\"offset\":\\d+)?,\"timestamp\":\\d+}", Pattern.DOTALL);
  // As seconds these are the years 2001 to 2286, and as milliseconds the first months of 1970.
  private static final long FIRST_LIKE_SECONDS = 1_000_000_000L;
  private static final long LAST_LIKE_SECONDS = 9_999_999_999L;

  private final Map<String, FixtureValue> fields;
  private final String written;
  private final LongConsumer hold;
  private final boolean kcat;
  private final boolean rpk;

  /** The consumer hears the size of the record and of each header, and may refuse it. */
  FixtureRecord(Map<String, FixtureValue> fields, String written, LongConsumer hold) {
    this.fields = fields;
    this.written = written;
    this.hold = hold;
    kcat = fields.containsKey("payload") && fields.containsKey("offset");
    rpk = !kcat && fields.containsKey("topic") && fields.containsKey("offset");
  }

  /** Refuses a name that no kind of record has. */
  static void requireKnown(String name) {
    if (!isOwn(name) && !OF_KCAT.contains(name) && !OF_RPK.contains(name)) {
      throw unknown(name);
    }
  }

  NewRecord read() throws IOException {
    fields.keySet().forEach(this::requireUsable);
    String valueField = kcat ? "payload" : "value";
    // rpk leaves out the value of a tombstone.
    if (!rpk && !fields.containsKey(valueField) && !fields.containsKey("valueBase64")) {
      throw new IllegalArgumentException(
          "it has no \"value\". For a tombstone, write \"value\": null");
    }
    byte[] key = bytes(fields, "key");
    byte[] value = bytes(fields, valueField);
    hold.accept(length(key) + length(value));
    NewRecord record = NewRecord.of(key, value);
    FixtureValue partition = fields.get("partition");
    if (partition != null && !partition.isNull()) {
      record = record.withPartition((int) number("partition", partition, 9, "a number from 0"));
    }
    FixtureValue time = fields.get(kcat ? "ts" : "timestamp");
    if (time != null && !time.isNull() && !((kcat || rpk) && time.text().equals("-1"))) {
      record = record.withTimestamp(millis(time));
    }
    FixtureValue headers = fields.get("headers");
    return headers == null || headers.isNull() ? record : withHeaders(record, headers);
  }

  private void requireUsable(String name) {
    if (!isOwn(name) && !(kcat && OF_KCAT.contains(name)) && !(rpk && OF_RPK.contains(name))) {
      throw unknown(name);
    }
    if (name.endsWith("_schema_id") || name.endsWith("_error")) {
      throw new IllegalArgumentException(
          "kcat has decoded this record, so its bytes are gone. Capture it without -s");
    }
    if (name.equals("value_size")) {
      throw new IllegalArgumentException(
          "rpk has left out this record's value. Capture it without --meta-only");
    }
  }

  private static boolean isOwn(String name) {
    return FIELDS.contains(name) || name.equals("offset");
  }

  private static IllegalArgumentException unknown(String name) {
    return new IllegalArgumentException(
        "the field "
            + Words.quoted(name)
            + " is not one of "
            + FIELDS
            + ". A record's own data goes inside \"value\"");
  }

  private NewRecord withHeaders(NewRecord bare, FixtureValue headers) throws IOException {
    NewRecord record = bare;
    if (!headers.kind().isStructStart()) {
      throw badHeaders();
    }
    try (JsonParser parser = Json.FACTORY.createParser(headers.text())) {
      parser.nextToken();
      while (!parser.nextToken().isStructEnd()) {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
          Map<String, FixtureValue> header =
              FixtureValue.fieldsAt(parser, headers::between, FixtureRecord::requireOfAHeader);
          FixtureValue name = header.get(header.containsKey("name") ? "name" : "key");
          if (name == null
              || name.kind() != JsonToken.VALUE_STRING
              || header.size() != 2
              || !(header.containsKey("value") || header.containsKey("valueBase64"))) {
            throw badHeaders();
          }
          record = withHeader(record, name.text(), bytes(header, "value"));
        } else {
          // A member of an object, or kcat's list of names and values in turn.
          String name = parser.getText();
          if ((!kcat && headers.kind() == JsonToken.START_ARRAY)
              || parser.nextToken().isStructEnd()) {
            throw badHeaders();
          }
          record = withHeader(record, name, bytes(FixtureValue.at(parser, headers::between)));
        }
      }
    }
    return record;
  }

  private NewRecord withHeader(NewRecord record, String name, byte @Nullable [] value) {
    hold.accept(name.length() + length(value));
    return record.withHeader(unicode(name), value);
  }

  private static void requireOfAHeader(String name) {
    if (!OF_A_HEADER.contains(name)) {
      throw badHeaders();
    }
  }

  private static IllegalArgumentException badHeaders() {
    return new IllegalArgumentException(
        "\"headers\" must be like {\"source\": \"shop\"} or [{\"name\": \"source\", \"value\": \"shop\"}]");
  }

  private byte @Nullable [] bytes(Map<String, FixtureValue> among, String name) {
    FixtureValue plain = among.get(name);
    FixtureValue encoded = among.get(name + "Base64");
    if (encoded == null) {
      return plain == null ? null : bytes(plain);
    }
    if (plain != null) {
      throw new IllegalArgumentException("it has both \"" + name + "\" and \"" + name + "Base64\"");
    }
    try {
      return encoded.isNull()
          ? null
          : Base64.getDecoder()
              .decode(encoded.text().replaceAll("\\s", "").replace('-', '+').replace('_', '/'));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "\"" + name + "Base64\" is not Base64: " + e.getMessage(), e);
    }
  }

  private byte @Nullable [] bytes(FixtureValue value) {
    // Go writes this escape for each byte that is not UTF-8, and the real character as it is.
    if (rpk && value.text().indexOf(0xfffd) >= 0 && written.contains("\\ufffd")) {
      throw new IllegalArgumentException(
          "rpk has replaced binary data in this record, so its bytes are gone. Capture it with kcat -J");
    }
    return value.isNull() ? null : RawText.bytes(kcat ? value.text() : unicode(value.text()));
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  private static String unicode(String text) {
    if (!RawText.isUnicode(text)) {
      throw new IllegalArgumentException(
          "it is not UTF-8. Save the file as UTF-8, and put binary data in \"keyBase64\" or \"valueBase64\"");
    }
    return text;
  }

  private long millis(FixtureValue time) {
    String form = "milliseconds since 1970, or a time with its zone such as 2026-01-31T09:30:00Z";
    if (time.text().contains(":")) {
      try {
        return OffsetDateTime.parse(
                time.text().replace(' ', 'T').replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"))
            .toInstant()
            .toEpochMilli();
      } catch (DateTimeParseException | ArithmeticException notADate) {
        throw mustBe("timestamp", form, time);
      }
    }
    long millis = number("timestamp", time, 18, form);
    boolean likeSeconds = millis >= FIRST_LIKE_SECONDS && millis <= LAST_LIKE_SECONDS;
    if (likeSeconds && !kcat && !rpk && !AS_SAVED.matcher(written).matches()) {
      throw new IllegalArgumentException(
          "the timestamp "
              + millis
              + " looks like seconds, but timestamps are in milliseconds. Write "
              + millis * 1000
              + " for "
              + Instant.ofEpochSecond(millis)
              + ", or \""
              + Instant.ofEpochMilli(millis)
              + "\" if you mean that");
    }
    return millis;
  }

  private static long number(String name, FixtureValue value, int digits, String form) {
    Matcher number = NUMBER.matcher(value.text());
    if (!number.matches() || number.group(1).length() > digits) {
      throw mustBe(name, form, value);
    }
    return Long.parseLong(number.group(1));
  }

  private static IllegalArgumentException mustBe(String name, String form, FixtureValue value) {
    return new IllegalArgumentException(
        "the " + name + " must be " + form + ", not " + Words.plain(value.text()));
  }
}
