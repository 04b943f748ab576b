package dev.embeddedbroker.internal.payload;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.internal.text.Json;
import dev.embeddedbroker.internal.text.Words;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Cuts a fixture into its records, and says on which line it goes wrong. */
final class FixtureReader {
  private static final String WHAT_A_RECORD_IS =
      "a record must be a JSON object, such as {\"key\": \"42\", \"value\": \"tea\"}."
          + " What kafka-console-consumer prints cannot be loaded: capture with kcat -J or rpk";

  private final FixtureText text;
  private final List<NewRecord> records = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private @Nullable String topic;
  private boolean inRecord;
  private int line = 1;

  private FixtureReader(FixtureText text) {
    this.text = text;
  }

  static Fixture read(String source, Reader in) throws IOException {
    FixtureReader reader = new FixtureReader(new FixtureText(in));
    try (JsonParser parser = Json.FACTORY.createParser(reader.text)) {
      reader.readAll(parser);
    } catch (JsonProcessingException e) {
      int at =
          reader.inRecord || e.getLocation() == null ? reader.line : e.getLocation().getLineNr();
      throw new IllegalArgumentException(Fixture.failureAtLine(source, at) + reader.explain(e), e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          Fixture.failureAtLine(source, reader.line) + e.getMessage(), e);
    }
    return new Fixture(source, List.copyOf(reader.records), List.copyOf(reader.lines));
  }

  private void readAll(JsonParser parser) throws IOException {
    JsonToken token = parser.nextToken();
    boolean inArray = token == JsonToken.START_ARRAY;
    for (token = inArray ? parser.nextToken() : token; token != null; token = parser.nextToken()) {
      if (!inArray || token != JsonToken.END_ARRAY) {
        line = parser.currentTokenLocation().getLineNr();
        inRecord = true;
        records.add(readOne(parser));
        lines.add(line);
        inRecord = false;
      }
    }
  }

  private NewRecord readOne(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new IllegalArgumentException(WHAT_A_RECORD_IS);
    }
    long from = parser.currentTokenLocation().getCharOffset();
    text.forgetBefore(from);
    Map<String, FixtureValue> fields =
        FixtureValue.fieldsAt(parser, text::between, FixtureRecord::requireKnown);
    String written = text.between(from, parser.currentTokenLocation().getCharOffset() + 1);
    NewRecord record = new FixtureRecord(fields, written, text::hold).read();
    FixtureValue named = fields.get("topic");
    if (named != null) {
      requireOneTopic(named.text());
    }
    return record;
  }

  private void requireOneTopic(String named) {
    if (topic != null && !topic.equals(named)) {
      throw new IllegalArgumentException(
          "it is from the topic "
              + Words.quoted(named)
              + ", and the lines before are from "
              + Words.quoted(topic)
              + ". A fixture holds one topic");
    }
    topic = named;
  }

  private String explain(JsonProcessingException failure) {
    String cause = Json.cause(failure);
    if (cause.contains("CTRL-CHAR, code 0)")) {
      return "it has NUL bytes, as UTF-16 has. Save the whole file as UTF-8";
    }
    if (!inRecord && cause.startsWith("Unexpected character ('%'")) {
      return "it is a message of kcat's, not a record. Delete it, or capture with -q and without 2>&1";
    }
    return "it is not JSON: " + Words.plain(cause) + (inRecord ? "" : "; " + WHAT_A_RECORD_IS);
  }
}
