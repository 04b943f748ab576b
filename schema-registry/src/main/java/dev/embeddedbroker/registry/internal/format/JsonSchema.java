package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.networknt.schema.AbsoluteIri;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.resource.InputStreamSource;
import com.networknt.schema.resource.SchemaLoader;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A JSON Schema. It never loads what a {@code $ref} names: that must be among its references. */
final class JsonSchema implements ParsedSchema {
  private static final Set<String> DATA = Set.of("const", "enum", "default", "examples");
  private static final Set<String> BY_NAME =
      Set.of("properties", "patternProperties", "definitions", "$defs");
  private static final SchemaRegistry META =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_7, builder -> builder.schemaLoader(new MetaSchemas()));

  private final JsonNode root;
  private final Map<String, ParsedSchema> references;

  /** A schema within a document. */
  record Part(JsonSchema document, JsonNode node) {
    Part get(String keyword) {
      return with(node.has(keyword) ? node.get(keyword) : BooleanNode.TRUE);
    }

    Part with(JsonNode other) {
      return new Part(document, other);
    }

    List<Part> list(String keyword) {
      return node.path(keyword).valueStream().map(this::with).toList();
    }

    Part target() {
      return document.resolve(node.path("$ref").asText());
    }
  }

  JsonSchema(String text, Map<String, ParsedSchema> references) {
    this.root = Trees.parse(text);
    this.references = references;
    SpecificationVersion dialect =
        Stream.of(SpecificationVersion.values())
            .filter(each -> bare(each.getDialectId()).equals(bare(root.path("$schema").asText())))
            .findFirst()
            .orElse(SpecificationVersion.DRAFT_7);
    META.getSchema(SchemaLocation.of(dialect.getDialectId())).validate(root).stream()
        .findFirst()
        .ifPresent(
            error -> {
              throw new IllegalArgumentException(error.toString());
            });
    refsIn(root).forEach(this::resolve);
  }

  static Set<String> filesUsed(JsonNode schema) {
    return refsIn(schema)
        .map(ref -> ref.split("#", -1)[0])
        .filter(file -> !file.isEmpty() && !file.contains(":"))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  static Stream<String> refsIn(JsonNode node) {
    if (node.isArray()) {
      return node.valueStream().flatMap(JsonSchema::refsIn);
    }
    return node.propertyStream()
        .flatMap(
            field -> {
              if (BY_NAME.contains(field.getKey())) {
                return field.getValue().valueStream().flatMap(JsonSchema::refsIn);
              }
              if (field.getKey().equals("$ref") && field.getValue().isTextual()) {
                return Stream.of(field.getValue().asText());
              }
              return DATA.contains(field.getKey()) ? Stream.empty() : refsIn(field.getValue());
            });
  }

  @Override
  public String text() {
    return root.toString();
  }

  @Override
  public String normalised() {
    return Trees.sorted(root);
  }

  @Override
  public List<String> problemsReading(ParsedSchema writer) {
    JsonSchema other = (JsonSchema) writer;
    return new JsonComparison().problems(new Part(this, root), new Part(other, other.root), "#");
  }

  @Override
  public String decode(byte[] payload) {
    return new String(payload, StandardCharsets.UTF_8);
  }

  Part resolve(String ref) {
    String[] parts = ref.split("#", 2);
    JsonSchema document =
        parts[0].isEmpty() || parts[0].equals(root.path("$id").asText())
            ? this
            : (JsonSchema) references.get(parts[0]);
    String fragment =
        parts.length < 2
            ? ""
            : URLDecoder.decode(parts[1].replace("+", "%2B"), StandardCharsets.UTF_8);
    Optional<JsonNode> found =
        document == null
            ? withKeyword(root, "$id", ref)
            : fragment.isEmpty() || fragment.startsWith("/")
                ? Optional.of(document.root.at(fragment)).filter(node -> !node.isMissingNode())
                : withKeyword(document.root, "$anchor", fragment)
                    .or(() -> withKeyword(document.root, "$id", "#" + fragment));
    return new Part(
        document == null ? this : document,
        found.orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The $ref \"" + ref + "\" is neither in the schema nor among its references")));
  }

  private static Optional<JsonNode> withKeyword(JsonNode node, String keyword, String value) {
    return node.path(keyword).asText().equals(value)
        ? Optional.of(node)
        : node.valueStream()
            .flatMap(each -> withKeyword(each, keyword, value).stream())
            .findFirst();
  }

  private static String bare(String iri) {
    return iri.replaceAll("^https?://|#$", "");
  }

  /** Loads the dialects' own schemas, and nothing else. */
  private static final class MetaSchemas extends SchemaLoader {
    MetaSchemas() {
      super(List.of(), List.of());
    }

    // Shading moves these resources, and rewrites the first literal to match.
    @Override
    public InputStreamSource getSchemaResource(AbsoluteIri iri) {
      String name = "draft".replace('.', '/') + bare(iri.toString()).replaceFirst("^.*/draft", "");
      return () -> JsonSchema.class.getResourceAsStream("/" + name);
    }
  }
}
