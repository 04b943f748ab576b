package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.embeddedbroker.registry.internal.format.JsonSchema.Part;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the keywords of two JSON Schemas that combine no others. */
final class JsonKeywords {
  private static final Set<String> ALL_TYPES =
      Set.of("null", "boolean", "integer", "number", "string", "array", "object");
  private static final List<String> ONLY_IF_UNCHANGED =
      List.of(
          "not",
          "if",
          "then",
          "else",
          "pattern",
          "format",
          "contains",
          "minContains",
          "maxContains",
          "dependencies",
          "dependentRequired",
          "dependentSchemas",
          "propertyNames");
  private static final List<String> NEVER_CHECKED =
      List.of("unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef");

  private final JsonComparison comparison;
  private final Part reader;
  private final Part writer;
  private final String path;
  private final List<String> problems = new ArrayList<>();

  JsonKeywords(JsonComparison comparison, Part reader, Part writer, String path) {
    this.comparison = comparison;
    this.reader = reader;
    this.writer = writer;
    this.path = path;
  }

  static Set<String> types(JsonNode schema) {
    JsonNode type = schema.path("type");
    if (type.isMissingNode()) {
      return ALL_TYPES;
    }
    Set<String> types =
        (type.isArray() ? type.valueStream() : Stream.of(type))
            .map(JsonNode::asText)
            .collect(Collectors.toCollection(TreeSet::new));
    if (types.contains("number")) {
      types.add("integer");
    }
    return types;
  }

  static List<JsonNode> values(JsonNode schema) {
    return schema.has("const")
        ? List.of(schema.get("const"))
        : schema.path("enum").valueStream().toList();
  }

  List<String> problems() {
    if (writer.node().equals(BooleanNode.FALSE)) {
      return List.of();
    }
    if (reader.node().equals(BooleanNode.FALSE)) {
      return List.of(path + ": it was allowed, and is not");
    }
    Set<String> written = types(writer.node());
    require(
        types(reader.node()).containsAll(written),
        "the type was "
            + (writer.node().has("type") ? writer.node().get("type") : "open")
            + ", and is "
            + reader.node().path("type"));
    List<JsonNode> allowed = values(reader.node());
    require(
        allowed.isEmpty()
            || (!values(writer.node()).isEmpty()
                && new HashSet<>(allowed).containsAll(values(writer.node()))),
        "fewer values are allowed");
    if (written.contains("integer")) {
      numbers();
    }
    if (written.contains("string")) {
      bounds("minLength", "maxLength");
    }
    if (written.contains("array")) {
      arrays();
    }
    if (written.contains("object")) {
      objects();
    }
    ONLY_IF_UNCHANGED.stream().filter(reader.node()::has).forEach(this::requireUnchanged);
    if (reader.node().has("if")) {
      List.of("then", "else").forEach(this::requireUnchanged);
    }
    if (reader.node().has("contains")) {
      requireUnchanged("minContains");
    }
    NEVER_CHECKED.forEach(
        keyword ->
            require(
                !reader.node().has(keyword), "a change beside " + keyword + " cannot be checked"));
    return problems;
  }

  private void numbers() {
    bounds("minimum", "maximum");
    bounds("exclusiveMinimum", "exclusiveMaximum");
    JsonNode step = reader.node().path("multipleOf");
    JsonNode old = writer.node().path("multipleOf");
    require(
        !step.isNumber()
            || (old.isNumber()
                && (old.equals(step)
                    || (Math.abs((long) old.decimalValue().scale() - step.decimalValue().scale())
                            < 100
                        && old.decimalValue().remainder(step.decimalValue()).signum() == 0))),
        "multipleOf is stricter");
  }

  private void arrays() {
    bounds("minItems", "maxItems");
    require(
        !reader.node().path("uniqueItems").asBoolean()
            || writer.node().path("uniqueItems").asBoolean(),
        "uniqueItems was added");
    for (int index = 0; index <= Math.max(prefix(reader).size(), prefix(writer).size()); index++) {
      problems.addAll(
          comparison.problems(
              item(reader, index),
              item(writer, index),
              path + "/items" + (index == 0 ? "" : "/" + index)));
    }
  }

  private void objects() {
    bounds("minProperties", "maxProperties");
    Set<JsonNode> present =
        writer.node().path("required").valueStream().collect(Collectors.toSet());
    for (JsonNode name : reader.node().path("required")) {
      require(
          present.contains(name)
              || reader.node().path("properties").path(name.asText()).has("default"),
          name + " is required, and was not");
    }
    Set<String> names = new TreeSet<>();
    reader.node().path("properties").fieldNames().forEachRemaining(names::add);
    writer.node().path("properties").fieldNames().forEachRemaining(names::add);
    boolean patterns =
        reader.node().has("patternProperties") || writer.node().has("patternProperties");
    if (patterns) {
      requireUnchanged("patternProperties");
    }
    for (String name : names) {
      Part written = property(writer, name);
      boolean isNew = !writer.node().path("properties").has(name);
      // A pattern may have let the name in, whatever additionalProperties says.
      List<String> found =
          comparison.problems(
              property(reader, name),
              isNew && patterns ? written.with(BooleanNode.TRUE) : written,
              path + "/properties/" + name);
      problems.addAll(
          isNew && !found.isEmpty()
              ? List.of(
                  path
                      + "/properties/"
                      + name
                      + ": it is new in an open content model, where it could hold anything. Set additionalProperties to false from the first version on")
              : found);
    }
    problems.addAll(
        comparison.problems(
            reader.get("additionalProperties"),
            writer.get("additionalProperties"),
            path + "/additionalProperties"));
  }

  private static Part property(Part schema, String name) {
    return schema.node().path("properties").has(name)
        ? schema.get("properties").get(name)
        : schema.get("additionalProperties");
  }

  private static List<Part> prefix(Part schema) {
    return schema.list(schema.node().path("items").isArray() ? "items" : "prefixItems");
  }

  private static Part item(Part schema, int index) {
    List<Part> prefix = prefix(schema);
    return index < prefix.size()
        ? prefix.get(index)
        : schema.get(schema.node().path("items").isArray() ? "additionalItems" : "items");
  }

  private void bounds(String lower, String upper) {
    bound(lower, 1);
    bound(upper, -1);
  }

  private void bound(String keyword, int stricter) {
    JsonNode now = reader.node().path(keyword);
    JsonNode old = writer.node().path(keyword);
    require(
        now.isMissingNode()
            || now.equals(old)
            || (now.isNumber()
                && old.isNumber()
                && now.decimalValue().compareTo(old.decimalValue()) != stricter),
        keyword + " is stricter");
  }

  private void requireUnchanged(String keyword) {
    require(
        comparison.same(reader.get(keyword), writer.get(keyword)),
        keyword + " has changed, which cannot be checked");
  }

  private void require(boolean holds, String problem) {
    if (!holds) {
      problems.add(path + ": " + problem);
    }
  }
}
