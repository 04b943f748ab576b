package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.embeddedbroker.registry.internal.format.ParsedSchema.Policy;
import dev.embeddedbroker.registry.internal.format.Trees;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The config of the registry or of a subject. As in Confluent's registry, a subject's takes the
 * place of the registry's as a whole.
 *
 * @param fields those that were set, under the names of {@code PUT /config}
 */
record Config(ObjectNode fields) {
  static final Config DEFAULT = new Config(Trees.MAPPER.createObjectNode());

  private static final String LEVEL = "compatibility";
  private static final List<String> FLAGS =
      List.of("normalize", "validateFields", "validateNewSchemas", "validateRules");
  private static final List<String> OTHERS =
      List.of(
          LEVEL,
          "compatibilityPolicy",
          "compatibilityGroup",
          "alias",
          "aliasForDeks",
          "defaultMetadata",
          "overrideMetadata");

  /** A field that is null is unset, and an unknown one is ignored. */
  Config updated(JsonNode request) {
    Draft.refuseRules(request, "defaultRuleSet");
    Draft.refuseRules(request, "overrideRuleSet");
    ObjectNode next = fields.deepCopy();
    request.forEachEntry(
        (name, value) -> {
          if (value.isNull()) {
            next.remove(name);
          } else if (FLAGS.contains(name)) {
            next.put(name, value.asBoolean());
          } else if (name.equals(LEVEL)) {
            next.put(name, level(value).name());
          } else if (OTHERS.contains(name)) {
            next.set(name, value);
          }
        });
    return new Config(next);
  }

  /** As {@code GET /config} gives it. */
  JsonNode json() {
    ObjectNode json = fields.deepCopy();
    json.remove(LEVEL);
    return json.put("compatibilityLevel", level().name());
  }

  Level level() {
    return fields.has(LEVEL) ? level(fields.get(LEVEL)) : Level.BACKWARD;
  }

  Policy policy() {
    return fields.path("compatibilityPolicy").asText().equalsIgnoreCase("lenient")
        ? Policy.LENIENT
        : Policy.STRICT;
  }

  /**
   * The property of metadata whose value a version shares with those that it is checked against.
   */
  Optional<String> group() {
    return text("compatibilityGroup");
  }

  Optional<String> alias() {
    return text("alias").map(RestCall::withoutContext);
  }

  boolean normalises() {
    return fields.path("normalize").asBoolean();
  }

  boolean validatesFields() {
    return fields.path("validateFields").asBoolean();
  }

  boolean validatesNewSchemas() {
    return fields.path("validateNewSchemas").asBoolean(true);
  }

  boolean addsMetadata() {
    return applyTo(null) != null;
  }

  @Nullable Metadata applyTo(@Nullable Metadata own) {
    return Metadata.merged(
        Metadata.merged(Metadata.of(fields.path("defaultMetadata")), own),
        Metadata.of(fields.path("overrideMetadata")));
  }

  private Optional<String> text(String name) {
    return Optional.of(fields.path(name).asText()).filter(text -> !text.isEmpty());
  }

  private static Level level(JsonNode name) {
    return Stream.of(Level.values())
        .filter(each -> each.name().equalsIgnoreCase(name.asText()))
        .findFirst()
        .orElseThrow(
            () ->
                new ApiError(
                    42203,
                    "Invalid compatibility level. Use one of "
                        + List.of(Level.values()).toString().toLowerCase(Locale.ROOT)));
  }
}
