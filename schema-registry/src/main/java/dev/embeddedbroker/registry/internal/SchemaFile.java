package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.embeddedbroker.internal.shared.text.TextFiles;
import dev.embeddedbroker.registry.internal.format.Format;
import dev.embeddedbroker.registry.internal.format.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads a schema from a file as people save it. */
final class SchemaFile {
  private static final Map<String, Format> BY_ENDING =
      Map.of("avsc", Format.AVRO, "proto", Format.PROTOBUF, "json", Format.JSON);
  private static final int MOST_BYTES = 4 << 20;
  private static final Set<String> IN_AN_ANSWER =
      Set.of(
          "subject",
          "version",
          "id",
          "guid",
          "schemaType",
          "references",
          "metadata",
          "ruleSet",
          "schema",
          "schemaTags",
          "ts",
          "deleted");

  private SchemaFile() {}

  /** Its references are left for the caller to find. */
  static Draft read(Path file) throws IOException {
    String name = String.valueOf(file.getFileName());
    Format format = BY_ENDING.get(name.replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT));
    if (format == null) {
      throw new IllegalArgumentException("its name must end in .avsc, .proto or .json");
    }
    if (Files.size(file) > MOST_BYTES) {
      throw new IllegalArgumentException("a schema may have at most 4 MB");
    }
    return unwrapped(new Draft(format, TextFiles.read(file), List.of(), null), name);
  }

  private static Draft unwrapped(Draft saved, String fileName) {
    String text = saved.text();
    if (text.isBlank()) {
      throw new IllegalArgumentException("it is empty");
    }
    if (saved.format() == Format.PROTOBUF && !text.matches("(?s)\\s*[{\"].*")) {
      return saved;
    }
    JsonNode json = Trees.parse(text);
    // A schema that was copied out of a registry's answer keeps its quotes. No type's name has
    // these.
    if (json.isTextual() && json.asText().matches("(?s).*[{\\[\"].*")) {
      return unwrapped(
          new Draft(saved.format(), json.asText(), List.of(), saved.metadata()), fileName);
    }
    if (json.path("schema").isTextual()
        && json.propertyStream().allMatch(each -> IN_AN_ANSWER.contains(each.getKey()))) {
      Draft answer = Draft.of(json);
      // An answer names no type for Avro, but one that was cut down by hand may not either.
      Format format =
          json.has("schemaType") || saved.format() != Format.PROTOBUF
              ? answer.format()
              : saved.format();
      return unwrapped(new Draft(format, answer.text(), List.of(), answer.metadata()), fileName);
    }
    requireFormat(saved.format(), json);
    if (saved.format() == Format.JSON) {
      pointAtItself(json, fileName);
      return new Draft(Format.JSON, json.toString(), List.of(), saved.metadata());
    }
    return saved;
  }

  private static void requireFormat(Format format, JsonNode json) {
    String type = json.path("type").asText();
    if (format != Format.AVRO && (json.isArray() || type.matches("record|enum|fixed|map"))) {
      throw new IllegalArgumentException("it is an Avro schema, so its name must end in .avsc");
    }
    if (format != Format.JSON
        && (type.equals("object") || (type.isEmpty() && json.has("$schema")))) {
      throw new IllegalArgumentException("it is a JSON Schema, so its name must end in .json");
    }
  }

  // A registry knows no file names, and could not follow such a reference.
  private static void pointAtItself(JsonNode schema, String fileName) {
    if (schema.has("$id") && schema.get("$id").asText().matches("(.*/)?\\Q" + fileName + "\\E#?")) {
      return;
    }
    for (JsonNode each : schema.findParents("$ref")) {
      String[] parts = each.get("$ref").asText().split("#", 2);
      if (parts[0].equals(fileName) || parts[0].equals("./" + fileName)) {
        ((ObjectNode) each).put("$ref", "#" + (parts.length < 2 ? "" : parts[1]));
      }
    }
  }
}
