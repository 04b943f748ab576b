package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.embeddedbroker.registry.internal.format.Format;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema as a client has sent it.
 *
 * @param metadata null if it is to be that of the version before
 */
record Draft(Format format, String text, List<Reference> references, @Nullable Metadata metadata) {
  /** A version of another subject, under the name by which the schema knows it. */
  record Reference(String name, String subject, int version) {}

  static Draft of(JsonNode body) {
    refuseRules(body, "ruleSet");
    String type = body.hasNonNull("schemaType") ? body.get("schemaType").asText() : "AVRO";
    Format format =
        Stream.of(Format.values())
            .filter(each -> each.name().equals(type))
            .findFirst()
            .orElseThrow(
                () ->
                    ApiError.invalidSchema(
                        "the type " + type + " is not one of " + List.of(Format.values())));
    if (body.path("schema").isContainerNode()) {
      throw ApiError.invalidSchema("the field \"schema\" must hold it as a string");
    }
    return new Draft(
        format,
        body.path("schema").asText(""),
        body.path("references")
            .valueStream()
            .map(
                each ->
                    new Reference(
                        each.path("name").asText(),
                        RestCall.withoutContext(each.path("subject").asText()),
                        each.path("version").asInt()))
            .toList(),
        Metadata.of(body.path("metadata")));
  }

  static void refuseRules(JsonNode body, String field) {
    if (body.path(field).valueStream().anyMatch(part -> !part.isEmpty())) {
      throw ApiError.invalidSchema("this registry has no rules, so it cannot take " + field);
    }
  }

  Draft with(@Nullable Metadata other) {
    return new Draft(format, text, references, other);
  }

  Metadata metadataOrEmpty() {
    return Objects.requireNonNullElse(metadata, Metadata.EMPTY);
  }

  @Nullable String property(String name) {
    return metadataOrEmpty().properties().get(name);
  }
}
