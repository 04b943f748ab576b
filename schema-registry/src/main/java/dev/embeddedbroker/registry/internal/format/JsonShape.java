package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A JSON Schema of one kind. A schema with keywords of several kinds is an {@code ALL_OF} of one
 * shape for each, which is how Confluent's registry sees it.
 */
final class JsonShape {
  enum Kind {
    ANYTHING,
    NOTHING,
    NULL,
    BOOLEAN,
    NUMBER,
    STRING,
    ARRAY,
    OBJECT,
    ENUM,
    CONST,
    NOT,
    CONDITION,
    ALL_OF,
    ANY_OF,
    ONE_OF,
    REF
  }

  final Kind kind;

  /** Those of its kind. */
  final ObjectNode keywords = Trees.MAPPER.createObjectNode();

  /** The branches of a combination, the items of a tuple, or what is referred to or negated. */
  final List<JsonShape> parts = new ArrayList<>();

  private final Map<JsonNode, JsonShape> within;

  /** Null if it stands for only some of a schema's keywords. */
  @Nullable JsonNode source;

  boolean isInteger;
  boolean hasDefault;

  /** Whether Kafka Connect wrote it for bytes. */
  boolean isBytes;

  /** Whether it combines the keywords of one schema, and was not written as a combination. */
  boolean isImplied;

  /** Takes the shapes of all the schemas that were read, which its keywords' values are among. */
  JsonShape(Kind kind, Map<JsonNode, JsonShape> within) {
    this.kind = kind;
    this.within = within;
  }

  boolean combines() {
    return kind == Kind.ALL_OF || kind == Kind.ANY_OF || kind == Kind.ONE_OF;
  }

  @Nullable JsonShape child(String keyword) {
    return within.get(keywords.path(keyword));
  }

  /** The values of a keyword that holds schemas by name. */
  Map<String, JsonShape> children(String keyword) {
    Map<String, JsonShape> children = new HashMap<>();
    keywords
        .path(keyword)
        .forEachEntry(
            (name, value) -> {
              if (!value.isArray()) {
                children.put(name, Objects.requireNonNull(within.get(value)));
              }
            });
    return children;
  }

  /** Equal for branches that are written alike, which count once. */
  Object spelling() {
    return source != null
        ? source
        : List.of(
            kind,
            isInteger,
            keywords,
            isImplied ? parts.stream().map(JsonShape::spelling).toList() : "");
  }
}
