package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds what a {@code $ref} names. It never loads it: that must be among the references. */
final class JsonDocument {
  private static final Set<String> DATA = Set.of("const", "enum", "default", "examples");
  private static final Set<String> BY_NAME =
      Set.of("properties", "patternProperties", "definitions", "$defs", "dependentSchemas");

  final JsonNode root;
  final JsonDialect dialect;
  private final Map<String, JsonNode> byAddress = new HashMap<>();
  private final Map<JsonNode, String> bases = new IdentityHashMap<>();
  private final List<JsonNode> referring = new ArrayList<>();
  private final Map<String, JsonDocument> others = new HashMap<>();

  /** A schema within a document. */
  record Place(JsonDocument document, JsonNode node) {}

  JsonDocument(JsonNode root, Map<String, JsonDocument> references) {
    this.root = root;
    this.dialect = JsonDialect.of(root);
    index(root, "");
    String base = bases.getOrDefault(root, "");
    byAddress.put(base, root);
    // Since 2019-09, Confluent's registry does not resolve a reference's name against the id.
    references.forEach(
        (name, document) -> others.put(dialect.isModern() ? name : address(base, name), document));
  }

  /** As they are written, without their fragments. */
  Set<String> filesUsed() {
    Set<String> files = new TreeSet<>();
    for (JsonNode each : referring) {
      String file = each.get("$ref").asText().split("#", -1)[0];
      String address = address(bases.getOrDefault(each, ""), file);
      if (!file.isEmpty() && !byAddress.containsKey(address) && !isMetaSchema(address)) {
        files.add(file);
      }
    }
    return files;
  }

  Place target(JsonNode schema) {
    String ref = schema.path("$ref").asText();
    String[] parts = ref.split("#", 2);
    String address = address(bases.getOrDefault(schema, ""), parts[0]);
    String fragment =
        parts.length < 2
            ? ""
            : URLDecoder.decode(parts[1].replace("+", "%2B"), StandardCharsets.UTF_8);
    JsonDocument other =
        dialect.isModern() && !others.containsKey(address)
            ? others.getOrDefault(parts[0], others.get(parts[0].replaceFirst("^\\./", "")))
            : others.get(address);
    Optional<Place> found =
        byAddress.containsKey(address) || other == null
            ? find(address, fragment)
            : other.find(other.bases.getOrDefault(other.root, ""), fragment);
    // Before 2019-09, a pointer may also start at the top of the file that it is written in.
    return found
        .or(() -> parts[0].isEmpty() ? pointer(root, fragment) : Optional.empty())
        .or(
            () ->
                isMetaSchema(address)
                    ? Optional.of(new Place(this, BooleanNode.TRUE))
                    : Optional.empty())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The $ref \"" + ref + "\" is neither in the schema nor among its references"));
  }

  private Optional<Place> find(String address, String fragment) {
    return fragment.isEmpty() || fragment.startsWith("/")
        ? Optional.ofNullable(byAddress.get(address)).flatMap(start -> pointer(start, fragment))
        : Optional.ofNullable(byAddress.get(address + "#" + fragment))
            .map(node -> new Place(this, node));
  }

  // Confluent's registry finds under $defs what was put under definitions.
  private Optional<Place> pointer(JsonNode start, String pointer) {
    if (!pointer.isEmpty() && !pointer.startsWith("/")) {
      return Optional.empty();
    }
    JsonNode node = start.at(pointer);
    if (node.isMissingNode()) {
      node = start.at(pointer.replaceFirst("^/\\$defs/", "/definitions/"));
    }
    return node.isMissingNode() ? Optional.empty() : Optional.of(new Place(this, node));
  }

  private void index(JsonNode node, String outer) {
    if (node.isArray()) {
      node.forEach(each -> index(each, outer));
    }
    if (!node.isObject()) {
      return;
    }
    String[] id = node.path(dialect.idKeyword()).asText().split("#", 2);
    String base = address(outer, id[0]);
    bases.put(node, base);
    if (!id[0].isEmpty()) {
      byAddress.putIfAbsent(base, node);
    }
    String anchor = dialect.isModern() ? node.path("$anchor").asText() : "";
    byAddress.putIfAbsent(base + "#" + (id.length > 1 ? id[1] : anchor), node);
    if (node.path("$ref").isTextual()) {
      referring.add(node);
    }
    node.forEachEntry(
        (keyword, value) -> {
          if (BY_NAME.contains(keyword)) {
            value.forEach(each -> index(each, base));
          } else if (!DATA.contains(keyword)) {
            index(value, base);
          }
        });
  }

  // Before 2019-09, a schema without an id has nothing to resolve a name against.
  private String address(String base, String name) {
    if (name.isEmpty() || (base.isEmpty() && !dialect.isModern())) {
      return name.isEmpty() ? base : name;
    }
    try {
      return URI.create(base).resolve(name).normalize().toString();
    } catch (IllegalArgumentException notAnAddress) {
      return name;
    }
  }

  private static boolean isMetaSchema(String address) {
    return address.matches("https?://json-schema\\.org/.*");
  }
}
