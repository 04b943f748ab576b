package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.embeddedbroker.registry.internal.format.JsonDocument.Place;
import dev.embeddedbroker.registry.internal.format.JsonShape.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a JSON Schema and all that it refers to into shapes, and refuses one that is not valid. */
final class JsonShapes {
  private static final Set<String> TYPES =
      Set.of("null", "boolean", "integer", "number", "string", "array", "object");
  private static final Set<Kind> TYPED = Set.of(Kind.NUMBER, Kind.STRING, Kind.ARRAY, Kind.OBJECT);
  // Since 2019-09 these say nothing, but keep later keywords from a list of types.
  private static final Set<String> EMPTY_PARTS = Set.of("format", "readOnly", "writeOnly");
  private static final List<String> READ_LAST =
      List.of("properties", "patternProperties", "unevaluatedItems", "unevaluatedProperties");
  private static final Set<String> READ_BESIDE_A_REF =
      Set.of("$ref", "id", "$id", "title", "description", "readOnly", "writeOnly");

  private final JsonDialect dialect;
  private final Map<JsonNode, JsonShape> read = new IdentityHashMap<>();
  // Left until last, so that a chain of references does not fill the stack.
  private final Deque<Runnable> links = new ArrayDeque<>();

  private JsonShapes(JsonDialect dialect) {
    this.dialect = dialect;
  }

  static JsonShape of(JsonDocument document) {
    JsonShapes shapes = new JsonShapes(document.dialect);
    JsonShape root = shapes.shape(document, document.root, "#");
    while (!shapes.links.isEmpty()) {
      shapes.links.remove().run();
    }
    return root;
  }

  private JsonShape shape(JsonDocument document, JsonNode schema, String path) {
    if (!schema.isObject() && !schema.isBoolean()) {
      throw new IllegalArgumentException(
          "A schema is expected at "
              + path
              + ", and there is a value of the type "
              + schema.getNodeType().name().toLowerCase(Locale.ROOT));
    }
    JsonShape shape = read.get(schema);
    if (shape == null) {
      shape =
          schema.isObject()
              ? combine(document, schema, path)
              : blank(schema.asBoolean() ? Kind.ANYTHING : Kind.NOTHING);
      read.put(schema, shape);
      shape.source = schema;
    }
    return shape;
  }

  private JsonShape combine(JsonDocument document, JsonNode schema, String path) {
    JsonShape all = blank(Kind.ALL_OF);
    all.isImplied = true;
    boolean crowded = false;
    for (String keyword : keywords(schema)) {
      JsonNode value = schema.get(keyword);
      try {
        dialect.check(keyword, value);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(e.getMessage() + ", at " + path, e);
      }
      List<JsonShape> inner = schemasIn(document, keyword, value, path + "/" + keyword);
      Kind kind = kindOf(keyword, schema);
      crowded |= dialect.isModern() && EMPTY_PARTS.contains(keyword);
      if (keyword.equals("type")) {
        addType(all, value, crowded, path);
      } else if (kind != null) {
        for (JsonShape owner : owners(all, kind, crowded)) {
          owner.keywords.set(keyword, value);
          if (kind == Kind.REF) {
            links.add(() -> link(owner, document.target(schema), value.asText()));
          } else if (owner.combines() || kind == Kind.NOT || value.isArray()) {
            inner.forEach(
                each -> owner.parts.addAll(owner.combines() ? spread(each) : List.of(each)));
          }
        }
      }
    }
    JsonShape whole =
        all.parts.isEmpty() ? blank(Kind.ANYTHING) : all.parts.size() == 1 ? all.parts.get(0) : all;
    annotate(whole, schema);
    return whole;
  }

  /** The order decides which keywords count for the branches of a list of types. */
  private List<String> keywords(JsonNode schema) {
    Set<String> names = new HashSet<>();
    schema.fieldNames().forEachRemaining(names::add);
    names.removeIf(name -> !dialect.knows(name));
    if (dialect.isModern()) {
      if (!names.contains("if")) {
        names.removeAll(Set.of("then", "else"));
      }
      return Stream.concat(
              names.stream().filter(name -> !READ_LAST.contains(name)),
              READ_LAST.stream().filter(names::contains))
          .toList();
    }
    if (names.contains("$ref")) {
      names.retainAll(READ_BESIDE_A_REF);
    }
    return names.remove("type")
        ? Stream.concat(Stream.of("type"), names.stream()).toList()
        : List.copyOf(names);
  }

  private @Nullable Kind kindOf(String keyword, JsonNode schema) {
    boolean modern = dialect.isModern();
    return switch (keyword) {
      case "minLength", "maxLength", "pattern" -> Kind.STRING;
      case "format" -> modern ? null : Kind.STRING;
      case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf" ->
          Kind.NUMBER;
      case "items", "prefixItems", "additionalItems", "unevaluatedItems" -> Kind.ARRAY;
      case "minItems", "maxItems", "uniqueItems", "contains" -> Kind.ARRAY;
      case "minContains", "maxContains" -> schema.has("contains") ? Kind.ARRAY : null;
      case "properties", "patternProperties" ->
          modern && schema.get(keyword).isEmpty() ? null : Kind.OBJECT;
      case "additionalProperties", "unevaluatedProperties", "propertyNames" -> Kind.OBJECT;
      case "required", "minProperties", "maxProperties" -> Kind.OBJECT;
      case "dependencies", "dependentRequired", "dependentSchemas" -> Kind.OBJECT;
      case "if", "then", "else" -> Kind.CONDITION;
      case "enum" -> Kind.ENUM;
      case "const" -> Kind.CONST;
      case "not" -> Kind.NOT;
      case "allOf" -> Kind.ALL_OF;
      case "anyOf" -> Kind.ANY_OF;
      case "oneOf" -> Kind.ONE_OF;
      case "$ref" -> Kind.REF;
      default -> null;
    };
  }

  private List<JsonShape> schemasIn(
      JsonDocument document, String keyword, JsonNode value, String path) {
    List<JsonShape> found = new ArrayList<>();
    switch (keyword) {
      case "properties", "patternProperties", "dependencies", "dependentSchemas", "$defs" ->
          value.forEachEntry(
              (name, each) -> {
                if (!each.isArray() || !keyword.equals("dependencies")) {
                  shape(document, each, path + "/" + name);
                }
              });
      case "allOf", "anyOf", "oneOf", "prefixItems", "items" -> {
        if (value.isArray() && !(keyword.equals("items") && dialect.isModern())) {
          value.forEach(each -> found.add(shape(document, each, path + "/" + found.size())));
        } else {
          shape(document, value, path);
        }
      }
      case "additionalProperties", "additionalItems" -> {
        if (!value.isBoolean()) {
          shape(document, value, path);
        }
      }
      case "not", "if", "then", "else", "contains", "propertyNames" ->
          found.add(shape(document, value, path));
      case "unevaluatedItems", "unevaluatedProperties" -> shape(document, value, path);
      default -> {}
    }
    return found;
  }

  private void addType(JsonShape all, JsonNode type, boolean crowded, String path) {
    if (!type.isArray()) {
      JsonShape named = typed(type, path);
      JsonShape owner = owners(all, named.kind, crowded).get(0);
      owner.hasType = true;
      owner.isInteger = named.isInteger;
      return;
    }
    JsonShape union = blank(Kind.ANY_OF);
    union.isImplied = true;
    type.forEach(each -> union.parts.add(typed(each, path)));
    if (all.parts.size() == 1 && !crowded) {
      JsonShape earlier = all.parts.get(0);
      for (JsonShape branch : ofKind(union.parts, earlier.kind)) {
        branch.keywords.setAll(earlier.keywords);
        branch.parts.addAll(earlier.parts);
        all.parts.clear();
      }
    }
    all.parts.add(union);
  }

  private JsonShape typed(JsonNode type, String path) {
    if (!type.isTextual() || !TYPES.contains(type.asText())) {
      throw new IllegalArgumentException("The type " + type + " is unknown, at " + path);
    }
    boolean isInteger = type.asText().equals("integer");
    JsonShape shape =
        blank(isInteger ? Kind.NUMBER : Kind.valueOf(type.asText().toUpperCase(Locale.ROOT)));
    shape.hasType = true;
    shape.isInteger = isInteger;
    return shape;
  }

  /** The shapes that a keyword of this kind belongs to. */
  private List<JsonShape> owners(JsonShape all, Kind kind, boolean crowded) {
    boolean reachesBranches = !dialect.isModern() || (all.parts.size() == 1 && !crowded);
    List<JsonShape> found =
        reachesBranches
                && TYPED.contains(kind)
                && !all.parts.isEmpty()
                && all.parts.get(0).isImplied
            ? ofKind(all.parts.get(0).parts, kind)
            : List.of();
    if (found.isEmpty() && (TYPED.contains(kind) || kind == Kind.CONDITION)) {
      found = ofKind(all.parts, kind);
    }
    if (found.isEmpty()) {
      found = List.of(blank(kind));
      all.parts.addAll(found);
    }
    return found;
  }

  private static List<JsonShape> ofKind(List<JsonShape> shapes, Kind kind) {
    return shapes.stream().filter(each -> each.kind == kind).toList();
  }

  // Since 2019-09, Confluent's registry counts each kind of keyword in a branch as a branch.
  private List<JsonShape> spread(JsonShape branch) {
    return dialect.isModern() && branch.isImplied && branch.kind == Kind.ALL_OF
        ? branch.parts
        : List.of(branch);
  }

  private void link(JsonShape reference, Place target, String ref) {
    reference.parts.add(shape(target.document(), target.node(), ref));
  }

  private void annotate(JsonShape whole, JsonNode schema) {
    boolean modern = dialect.isModern();
    whole.isBytes = schema.path("connect.type").asText().equals("bytes");
    whole.hasDefault =
        modern ? schema.hasNonNull("default") && whole.kind != Kind.REF : schema.has("default");
    if (!modern) {
      // Confluent's registry compares these even in drafts that do not have them.
      Stream.of("minContains", "maxContains")
          .filter(keyword -> whole.kind == Kind.ARRAY && schema.has(keyword))
          .forEach(keyword -> whole.keywords.set(keyword, schema.get(keyword)));
      return;
    }
    restate(whole, schema);
    // Confluent's registry keeps these where it keeps definitions and unknown keywords, which win.
    if (!schema.path("$defs").isEmpty()
        || schema.propertyStream().anyMatch(each -> !dialect.knows(each.getKey()))) {
      whole.keywords.remove(
          List.of("unevaluatedProperties", "unevaluatedItems", "minContains", "maxContains"));
    }
  }

  /** Puts an array's keywords of 2020-12 as those of draft 7, so that the two can be compared. */
  private static void restate(JsonShape shape, JsonNode schema) {
    JsonNode items = shape.keywords.path("items");
    if (items.isBoolean() || (items.isObject() && !schema.path("prefixItems").isEmpty())) {
      shape.keywords.set("additionalItems", shape.keywords.remove("items"));
    }
    if (shape.keywords.has("contains")) {
      shape.keywords.put("minContains", schema.path("minContains").asInt(1));
    }
    if (shape.isImplied) {
      shape.parts.forEach(each -> restate(each, schema));
    }
  }

  private JsonShape blank(Kind kind) {
    return new JsonShape(kind, dialect, read);
  }
}
