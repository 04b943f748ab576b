package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.embeddedbroker.registry.internal.format.Format;
import java.util.List;
import java.util.stream.Stream;

/** A schema as a client has sent it. */
record Draft(Format format, String text, List<Reference> references) {
  /** A version of another subject, under the name by which the schema knows it. */
  record Reference(String name, String subject, int version) {}

  static Draft of(JsonNode body) {
    for (String contract : List.of("ruleSet", "metadata")) {
      if (body.path(contract).valueStream().anyMatch(part -> !part.isEmpty())) {
        throw ApiError.invalidSchema(
            "this registry has no data contracts, so it cannot take " + contract);
      }
    }
    String type = body.hasNonNull("schemaType") ? body.get("schemaType").asText() : "AVRO";
    Format format =
        Stream.of(Format.values())
            .filter(each -> each.name().equals(type))
            .findFirst()
            .orElseThrow(
                () ->
                    ApiError.invalidSchema(
                        "the type " + type + " is not one of " + List.of(Format.values())));
    if (!body.path("schema").isTextual() || body.get("schema").asText().isBlank()) {
      throw ApiError.invalidSchema("the field \"schema\" must hold it as a string");
    }
    return new Draft(
        format,
        body.get("schema").asText(),
        body.path("references")
            .valueStream()
            .map(
                each ->
                    new Reference(
                        each.path("name").asText(),
                        each.path("subject").asText(),
                        each.path("version").asInt()))
            .toList());
  }
}
