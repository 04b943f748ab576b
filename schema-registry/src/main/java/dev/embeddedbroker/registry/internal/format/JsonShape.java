package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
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

  private final JsonDialect dialect;
  private final Map<JsonNode, JsonShape> within;

  /** Null if it stands for only some of a schema's keywords. */
  @Nullable JsonNode source;

  boolean hasType;
  boolean isInteger;
  boolean hasDefault;

  /** Whether Kafka Connect wrote it for bytes. */
  boolean isBytes;

  /** Whether it combines the keywords of one schema, and was not written as a combination. */
  boolean isImplied;

  /** Takes the shapes of all the schemas that were read, which its keywords' values are among. */
  JsonShape(Kind kind, JsonDialect dialect, Map<JsonNode, JsonShape> within) {
    this.kind = kind;
    this.dialect = dialect;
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

  /** Equal for branches that Confluent's registry prints alike, and so counts once. */
  Object spelling() {
    if (source != null && source.isBoolean()) {
      return source;
    }
    Map<String, Object> printed = new HashMap<>();
    if (source != null) {
      source
          .propertyStream()
          .filter(each -> keeps(each.getKey()))
          .forEach(each -> printed.put(each.getKey(), each.getValue()));
    }
    keywords.forEachEntry(
        (keyword, value) -> {
          if (!dialect.saysNothing(keyword, value)) {
            printed.put(keyword, spellingOf(value));
          }
        });
    if (isImplied) {
      printed.put("type", List.of(kind, parts.stream().map(JsonShape::spelling).toList()));
    } else if (hasType) {
      printed.put("type", List.of(kind, isInteger));
    }
    return printed;
  }

  // Beside a reference, all keywords are kept before 2019-09. Since then, a default is lost.
  private boolean keeps(String keyword) {
    return kind == Kind.REF
        ? !dialect.isModern() || (dialect.isNote(keyword) && !keyword.equals("default"))
        : dialect.isNote(keyword);
  }

  private Object spellingOf(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(this::spellingOf).toList();
    }
    if (!value.isObject()) {
      return value;
    }
    JsonShape schema = within.get(value);
    return schema != null
        ? schema.spelling()
        : value
            .propertyStream()
            .collect(Collectors.toMap(Map.Entry::getKey, each -> spellingOf(each.getValue())));
  }
}
