package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.embeddedbroker.registry.internal.format.JsonShape.Kind;
import dev.embeddedbroker.registry.internal.format.ParsedSchema.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares two shapes of the same kind. Like Confluent's registry, it takes any change of {@code
 * format}, {@code if}, {@code contains}, {@code propertyNames} and {@code patternProperties}.
 */
final class JsonKeywords {
  private static final Pattern WORD_START = Pattern.compile("(?=[A-Z])");

  private final JsonComparison comparison;
  private final JsonShape reader;
  private final JsonShape writer;
  private final String path;
  private final boolean lenient;
  private final List<String> problems = new ArrayList<>();

  JsonKeywords(JsonComparison comparison, JsonShape reader, JsonShape writer, String path) {
    this.comparison = comparison;
    this.reader = reader;
    this.writer = writer;
    this.path = path;
    this.lenient = comparison.policy == Policy.LENIENT && reader.kind == Kind.OBJECT;
  }

  List<String> problems() {
    switch (reader.kind) {
      case STRING -> strings();
      case NUMBER -> numbers();
      case ARRAY -> arrays();
      case OBJECT -> objects();
      case CONST ->
          require(now("const").equals(old("const")), "ENUM_ARRAY_CHANGED", "const", "it changed");
      case ENUM ->
          require(
              values(now("enum")).containsAll(values(old("enum"))),
              values(old("enum")).containsAll(values(now("enum")))
                  ? "ENUM_ARRAY_NARROWED"
                  : "ENUM_ARRAY_CHANGED",
              "enum",
              "a value was removed");
      case NOT ->
          require(
              comparison.problems(writer.parts.get(0), reader.parts.get(0), path).isEmpty(),
              "NOT_TYPE_EXTENDED",
              "not",
              "it rules out more");
      default -> {}
    }
    return problems;
  }

  private void strings() {
    bounds("minLength", "maxLength");
    require(
        now("pattern").isMissingNode() || now("pattern").equals(old("pattern")),
        old("pattern").isMissingNode() ? "PATTERN_ADDED" : "PATTERN_CHANGED",
        "pattern",
        "a pattern may only be removed");
  }

  private void numbers() {
    require(writer.isInteger || !reader.isInteger, "TYPE_NARROWED", "type", "it was number");
    bounds("minimum", "maximum");
    bound("exclusiveMinimum", now("exclusiveMinimum"), old("exclusiveMinimum"));
    // Confluent's registry takes a lower exclusiveMaximum if the new maximum reaches the old limit.
    JsonNode limit = old("exclusiveMaximum");
    if (!limit.isNumber() || !now("maximum").isNumber() || isAbove(limit, now("maximum"))) {
      bound("exclusiveMaximum", now("exclusiveMaximum"), limit);
    }
    int step = now("multipleOf").intValue();
    int oldStep = old("multipleOf").intValue();
    require(
        now("multipleOf").isMissingNode()
            || now("multipleOf").asText().equals(old("multipleOf").asText())
            || (step != 0 && oldStep != 0 && oldStep % step == 0 && step % oldStep != 0),
        old("multipleOf").isMissingNode() ? "MULTIPLE_OF_ADDED" : "MULTIPLE_OF_CHANGED",
        "multipleOf",
        "it may only become a whole divisor of what it was");
  }

  private void arrays() {
    bounds("minItems", "maxItems");
    bounds("minContains", "maxContains");
    require(
        old("uniqueItems").asBoolean() || !now("uniqueItems").asBoolean(),
        "UNIQUE_ITEMS_ADDED",
        "uniqueItems",
        "items could repeat");
    optional("SCHEMA_ADDED", "items", reader.child("items"), writer.child("items"));
    for (int index = 0; index < Math.max(reader.parts.size(), writer.parts.size()); index++) {
      member(
          "ITEM",
          "items/" + index,
          index < reader.parts.size() ? reader.parts.get(index) : null,
          index < writer.parts.size() ? writer.parts.get(index) : null);
    }
    others();
  }

  private void objects() {
    bounds("minProperties", "maxProperties");
    Map<String, JsonShape> read = reader.children("properties");
    Map<String, JsonShape> written = writer.children("properties");
    Set<String> names = new TreeSet<>(read.keySet());
    names.addAll(written.keySet());
    Set<JsonNode> required = values(now("required"));
    Set<JsonNode> wasRequired = values(old("required"));
    for (String name : names) {
      JsonShape property = read.get(name);
      JsonNode key = Trees.MAPPER.getNodeFactory().textNode(name);
      boolean isNew = !written.containsKey(name);
      if (property != null && required.contains(key) && !property.hasDefault) {
        require(
            isNew ? isOpen(writer) && property.kind == Kind.ANYTHING : wasRequired.contains(key),
            !isNew
                ? "REQUIRED_ATTRIBUTE_ADDED"
                : "REQUIRED_PROPERTY_ADDED_TO_"
                    + (isOpen(writer) ? "" : "UN")
                    + "OPEN_CONTENT_MODEL",
            "properties/" + name,
            "it is required, has no default, and could be left out before");
      }
      member("PROPERTY", "properties/" + name, property, written.get(name));
    }
    dependencies();
    others();
  }

  private void dependencies() {
    for (String keyword : List.of("dependencies", "dependentRequired", "dependentSchemas")) {
      Map<String, JsonShape> written = writer.children("dependencies");
      written.putAll(writer.children("dependentSchemas"));
      reader
          .children(keyword)
          .forEach(
              (name, shape) ->
                  optional(
                      "DEPENDENCY_SCHEMA_ADDED", keyword + "/" + name, shape, written.get(name)));
      now(keyword)
          .forEachEntry(
              (name, names) -> {
                JsonNode before =
                    old(old("dependencies").has(name) ? "dependencies" : "dependentRequired")
                        .path(name);
                require(
                    !names.isArray() || values(before).containsAll(values(names)),
                    before.isArray() ? "DEPENDENCY_ARRAY_EXTENDED" : "DEPENDENCY_ARRAY_ADDED",
                    keyword + "/" + name,
                    "it needs more properties");
              });
    }
  }

  /** A property or an item of a tuple, which one of the two schemas may lack. */
  private void member(
      String what, String place, @Nullable JsonShape read, @Nullable JsonShape written) {
    String name = place.substring(place.indexOf('/') + 1);
    if (read != null && written != null) {
      compare(read, written, place);
    } else if (read != null && isOpen(writer)) {
      require(
          lenient || read.kind == Kind.ANYTHING,
          (what.equals("ITEM") ? "" : "OPTIONAL_") + what + "_ADDED_TO_OPEN_CONTENT_MODEL",
          place,
          "it is new in an open content model, where it could hold anything. Set "
              + rest("additional")
              + " to false from the first version on");
    } else if (read != null) {
      JsonShape cover = cover(writer, name);
      if (cover != null) {
        compare(read, cover, place);
      }
    } else if (written != null && !isOpen(reader)) {
      JsonShape cover = cover(reader, name);
      if (cover != null) {
        compare(cover, written, place);
      } else {
        require(
            lenient || written.kind == Kind.NOTHING,
            what + "_REMOVED_FROM_CLOSED_CONTENT_MODEL",
            place,
            "it was allowed, and is not");
      }
    }
  }

  /** The keywords for the properties or items that are not named. */
  private void others() {
    String additional = rest("additional");
    if (isClosed(reader) != isClosed(writer)) {
      require(
          lenient || isClosed(writer),
          constant(additional, "REMOVED"),
          additional,
          "it was not false");
    } else if (!lenient || restSchema(writer) != null) {
      optional(
          constant(additional, "NARROWED"), additional, restSchema(reader), restSchema(writer));
    }
    String unevaluated = rest("unevaluated");
    JsonShape read = reader.child(unevaluated);
    JsonShape written = writer.child(unevaluated);
    if (read == null || (written != null && written.kind == Kind.NOTHING)) {
      return;
    }
    if (written == null
        || read.kind == Kind.NOTHING
        || (written.kind == Kind.ANYTHING && read.kind != Kind.ANYTHING)) {
      require(lenient, constant(unevaluated, "NARROWED"), unevaluated, "it allows less");
    } else {
      compare(read, written, unevaluated);
    }
  }

  private boolean isClosed(JsonShape shape) {
    return shape.keywords.path(rest("additional")).equals(BooleanNode.FALSE);
  }

  private boolean isOpen(JsonShape shape) {
    JsonShape unevaluated = shape.child(rest("unevaluated"));
    return !isClosed(shape)
        && restSchema(shape) == null
        && shape.keywords.path("patternProperties").isEmpty()
        && (unevaluated == null || unevaluated.kind == Kind.ANYTHING);
  }

  private @Nullable JsonShape restSchema(JsonShape shape) {
    return shape.keywords.path(rest("additional")).isObject()
        ? shape.child(rest("additional"))
        : null;
  }

  /** The schema for a property or an item that the shape does not name. */
  private @Nullable JsonShape cover(JsonShape shape, String name) {
    for (Map.Entry<String, JsonShape> each : shape.children("patternProperties").entrySet()) {
      if (Pattern.compile(each.getKey()).matcher(name).find()) {
        return each.getValue();
      }
    }
    JsonShape unevaluated = shape.child(rest("unevaluated"));
    return restSchema(shape) != null
            || isClosed(shape)
            || unevaluated == null
            || unevaluated.kind == Kind.ANYTHING
            || unevaluated.kind == Kind.NOTHING
        ? restSchema(shape)
        : unevaluated;
  }

  private String rest(String prefix) {
    return prefix + (reader.kind == Kind.OBJECT ? "Properties" : "Items");
  }

  private void optional(
      String ifAdded, String place, @Nullable JsonShape read, @Nullable JsonShape written) {
    if (read != null && written != null) {
      compare(read, written, place);
    } else {
      require(read == null, ifAdded, place, "it had no schema");
    }
  }

  private void compare(JsonShape read, JsonShape written, String place) {
    problems.addAll(comparison.problems(read, written, path + "/" + place));
  }

  private void bounds(String lower, String upper) {
    bound(lower, now(lower), old(lower));
    bound(upper, now(upper), old(upper));
  }

  private void bound(String keyword, JsonNode now, JsonNode old) {
    boolean isLower = keyword.contains("min") || keyword.contains("Min");
    if (now.isNumber() && (!old.isNumber() || (isLower ? isAbove(now, old) : isAbove(old, now)))) {
      String change = !old.isNumber() ? "ADDED" : isLower ? "INCREASED" : "DECREASED";
      add(constant(keyword, change), keyword, "it is stricter");
    }
  }

  private static boolean isAbove(JsonNode one, JsonNode other) {
    return one.doubleValue() > other.doubleValue();
  }

  private static Set<JsonNode> values(JsonNode array) {
    return array.isArray() ? array.valueStream().collect(Collectors.toSet()) : Set.of();
  }

  private static String constant(String keyword, String change) {
    return WORD_START.matcher(keyword).replaceAll("_").toUpperCase(Locale.ROOT) + "_" + change;
  }

  private JsonNode now(String keyword) {
    return reader.keywords.path(keyword);
  }

  private JsonNode old(String keyword) {
    return writer.keywords.path(keyword);
  }

  private void require(boolean holds, String name, String place, String why) {
    if (!holds) {
      add(name, place, why);
    }
  }

  private void add(String name, String place, String why) {
    problems.add(JsonComparison.problem(name, path + "/" + place, why));
  }
}
