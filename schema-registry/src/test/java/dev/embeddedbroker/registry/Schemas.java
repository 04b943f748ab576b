package dev.embeddedbroker.registry;

import dev.embeddedbroker.registry.internal.format.Format;
import dev.embeddedbroker.registry.internal.format.ParsedSchema;
import java.util.Map;

/** Schemas in short: single quotes for double ones, and 2020 or DRAFT4 for a {@code $schema}. */
final class Schemas {
  private Schemas() {}

  static ParsedSchema parse(Format format, String text) {
    return parse(format, text, Map.of());
  }

  static ParsedSchema parse(Format format, String text, Map<String, ParsedSchema> references) {
    return format.parse(
        text.replace("{2020", "{'$schema':'https://json-schema.org/draft/2020-12/schema'")
            .replace("{DRAFT4", "{'$schema':'http://json-schema.org/draft-04/schema#'")
            .replace('\'', '"'),
        references,
        Format.Purpose.REGISTER);
  }
}
