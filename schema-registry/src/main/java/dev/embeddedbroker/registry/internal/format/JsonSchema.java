package dev.embeddedbroker.registry.internal.format;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A JSON Schema. */
final class JsonSchema implements ParsedSchema {
  private final Map<String, ParsedSchema> references;
  private final JsonDocument document;
  private final String text;

  JsonSchema(String given, Map<String, ParsedSchema> references) {
    this.references = references;
    Map<String, JsonDocument> documents = new HashMap<>();
    allReferences().forEach((name, each) -> documents.put(name, ((JsonSchema) each).document));
    document = new JsonDocument(Trees.parseFirst(given), documents);
    text = document.root.toString();
    // The shapes are large, and are not kept.
    JsonShapes.of(document);
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public String normalised() {
    return Trees.sorted(document.root);
  }

  @Override
  public Map<String, ParsedSchema> references() {
    return references;
  }

  @Override
  public List<String> problemsReading(ParsedSchema writer, Policy policy) {
    return new JsonComparison(policy)
        .problems(JsonShapes.of(document), JsonShapes.of(((JsonSchema) writer).document), "#");
  }

  @Override
  public boolean hasTopLevelField(String name) {
    return document.root.path("properties").has(name);
  }

  @Override
  public void validateFields() {
    if (document
        .root
        .path("properties")
        .propertyStream()
        .anyMatch(each -> each.getKey().startsWith("$$"))) {
      throw new IllegalArgumentException("The name of a property may not begin with $$");
    }
  }

  @Override
  public String decode(byte[] payload) {
    return new String(payload, StandardCharsets.UTF_8);
  }
}
