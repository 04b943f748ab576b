package dev.embeddedbroker.internal.payload;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.text.Json;
import dev.embeddedbroker.internal.text.Words;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes records in the fixture format. */
public final class FixtureWriter {
  private FixtureWriter() {}

  /** A file that is already there stays whole if this fails. */
  public static void write(List<StoredRecord> records, Path file) {
    Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".tmp");
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      try {
        try (Writer out = Files.newBufferedWriter(draft)) {
          for (StoredRecord record : records) {
            out.append(line(record, false)).append('\n');
          }
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file + ": " + Words.cause(e), e);
    }
  }

  public static String line(StoredRecord record, boolean withOffset) {
    StringWriter line = new StringWriter();
    try (JsonGenerator json = Json.FACTORY.createGenerator(line)) {
      json.writeStartObject();
      field(json, "key", record.key());
      field(json, "value", record.value());
      if (withOffset || !record.headers().isEmpty()) {
        json.writeArrayFieldStart("headers");
        for (StoredRecord.Header header : record.headers()) {
          json.writeStartObject();
          json.writeStringField("name", header.name());
          field(json, "value", header.value());
          json.writeEndObject();
        }
        json.writeEndArray();
      }
      json.writeNumberField("partition", record.partition());
      if (withOffset) {
        json.writeNumberField("offset", record.offset());
      }
      if (record.timestamp() >= 0) {
        json.writeNumberField("timestamp", record.timestamp());
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line.toString();
  }

  private static void field(JsonGenerator json, String name, byte @Nullable [] bytes)
      throws IOException {
    String text = bytes == null ? null : RawText.of(bytes);
    if (text == null || (RawText.isUnicode(text) && text.indexOf(0) < 0)) {
      json.writeStringField(name, text);
    } else {
      json.writeStringField(name + "Base64", Base64.getEncoder().encodeToString(bytes));
    }
  }
}
