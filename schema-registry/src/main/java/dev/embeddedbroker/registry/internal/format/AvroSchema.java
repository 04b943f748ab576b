package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;

/** An Avro schema. Avro's own library says what can read what. */
public final class AvroSchema implements ParsedSchema {
  private final Schema schema;
  private final Map<String, Schema> types = new LinkedHashMap<>();
  private final String text;

  @SuppressWarnings(
      "deprecation") // Nothing else prints a schema with its references left as names.
  AvroSchema(String given, Map<String, ParsedSchema> references) {
    Trees.parse(given);
    references.values().forEach(each -> types.putAll(((AvroSchema) each).types));
    List<Schema> referenced = List.copyOf(types.values());
    Schema.Parser parser = new Schema.Parser().addTypes(referenced);
    schema = parser.parse(given);
    types.putAll(parser.getTypes());
    text = schema.toString(referenced, false);
  }

  public Set<String> typeNames() {
    return types.keySet();
  }

  static Set<String> typesUsed(String text, Set<String> known) {
    Set<String> used = new TreeSet<>();
    Set<String> defined = new HashSet<>();
    collect(Trees.parse(text), "", used, defined);
    used.removeAll(defined);
    used.retainAll(known);
    return used;
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public String normalised() {
    return Trees.sorted(Trees.parse(text));
  }

  @Override
  public List<String> problemsReading(ParsedSchema writer) {
    return SchemaCompatibility.checkReaderWriterCompatibility(schema, ((AvroSchema) writer).schema)
        .getResult()
        .getIncompatibilities()
        .stream()
        .map(each -> each.getType() + " at " + each.getLocation() + ": " + each.getMessage())
        .toList();
  }

  @Override
  public String decode(byte[] payload) throws IOException {
    GenericData data = new GenericData().setFastReaderEnabled(false);
    return schema.getType() == Schema.Type.BYTES
        ? new String(payload, StandardCharsets.UTF_8)
        : data.toString(
            new GenericDatumReader<>(schema, schema, data)
                .read(null, DecoderFactory.get().binaryDecoder(payload, null)));
  }

  private static void collect(JsonNode node, String outer, Set<String> used, Set<String> defined) {
    if (node.isTextual()) {
      used.add(qualified(node.asText(), outer));
    } else if (node.isArray()) {
      node.forEach(each -> collect(each, outer, used, defined));
    } else if (node.isObject()) {
      String namespace = outer;
      if (node.has("fields") || node.has("symbols") || node.has("size")) {
        String name = qualified(node.path("name").asText(), node.path("namespace").asText(outer));
        defined.add(name);
        namespace = name.substring(0, Math.max(0, name.lastIndexOf('.')));
      }
      for (String part : List.of("type", "fields", "items", "values")) {
        collect(node.path(part), namespace, used, defined);
      }
    }
  }

  private static String qualified(String name, String namespace) {
    return name.contains(".") || namespace.isEmpty() ? name : namespace + "." + name;
  }
}
