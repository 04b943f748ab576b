package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;

/** An Avro schema. */
public final class AvroSchema implements ParsedSchema {
  private static final int MOST_DECODED_TYPES = 100_000;
  private static final int MOST_DEFAULTS = 10_000_000;
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "(.*\\.)?(null|boolean|int|long|float|double|bytes|string|record|error|enum|array|map|fixed)");
  private static final List<String> INNER = List.of("type", "fields", "items", "values");
  private static final List<String> FIRST_PROPERTIES = List.of("logicalType", "precision", "scale");

  private final Map<String, ParsedSchema> references;
  private final Schema schema;
  private final Set<String> ownTypes;
  private final String text;

  @SuppressWarnings(
      "deprecation") // Nothing else prints a schema with its references left as names.
  AvroSchema(String given, Map<String, ParsedSchema> references, Format.Purpose purpose) {
    Trees.parse(given);
    this.references = references;
    boolean isNew = purpose == Format.Purpose.REGISTER;
    if (isNew) {
      // Avro checks a default anew along each way to it.
      Schema unchecked = new AvroSchema(given, references, Format.Purpose.LOOK_UP).schema;
      if (new AvroSize().ofDefaults(unchecked) > MOST_DEFAULTS) {
        throw new IllegalArgumentException(
            "Its defaults, written out, hold more than " + MOST_DEFAULTS + " values");
      }
    }
    Schema.Parser parser =
        new Schema.Parser(isNew ? NameValidator.STRICT_VALIDATOR : NameValidator.NO_VALIDATION)
            .setValidateDefaults(isNew);
    // Types that were parsed apart would be compared field by field, along every way to them.
    List<Schema> referenced =
        allReferences().values().stream()
            .map(ParsedSchema::text)
            .distinct()
            .map(parser::parse)
            .toList();
    Set<String> known = parser.getTypes().keySet();
    try {
      schema = parser.parse(given);
    } catch (RuntimeException e) {
      requireKnownTypes(given, known);
      throw e;
    }
    ownTypes = new HashSet<>(parser.getTypes().keySet());
    ownTypes.removeAll(known);
    text = schema.toString(referenced, false);
  }

  /** The full names of those that it defines itself. */
  public Set<String> typeNames() {
    return ownTypes;
  }

  /** The full names that it uses and does not define. */
  static Set<String> typesUsed(String text) {
    Set<String> used = new TreeSet<>();
    Set<String> defined = new HashSet<>();
    collect(Trees.parse(text), "", used, defined);
    used.removeAll(defined);
    used.removeIf(name -> BUILT_IN.matcher(name).matches());
    return used;
  }

  // Avro's own message may give only a placeholder in place of the name.
  private static void requireKnownTypes(String text, Set<String> known) {
    for (String name : typesUsed(text)) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(
            "The type " + name + " is neither in the schema nor among its references");
      }
    }
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public String normalised() {
    return new AvroSchema(ordered(Trees.parse(text)).toString(), references, Format.Purpose.LOOK_UP)
        .text;
  }

  /** A serializer sends the schema of its class, which has its references written out. */
  @Override
  public String likeness() {
    return Trees.sorted(ordered(Trees.parseJoined(schema.toString())));
  }

  @Override
  public Optional<String> formatted(String style) {
    return style.equalsIgnoreCase("resolved") ? Optional.of(schema.toString()) : Optional.empty();
  }

  @Override
  public Map<String, ParsedSchema> references() {
    return references;
  }

  @Override
  public List<String> problemsReading(ParsedSchema writer, Policy policy) {
    return new AvroComparison().problems(schema, ((AvroSchema) writer).schema);
  }

  @Override
  public boolean hasTopLevelField(String name) {
    return schema.getType() == Schema.Type.RECORD && schema.getField(name) != null;
  }

  @Override
  public String decode(byte[] payload) throws IOException {
    // Avro's reader writes a type out each time that it is used.
    if (new AvroSize().ofType(schema) > MOST_DECODED_TYPES) {
      throw new IOException("it has too many fields to be shown");
    }
    GenericData data = new GenericData().setFastReaderEnabled(false);
    return schema.getType() == Schema.Type.BYTES
        ? new String(payload, StandardCharsets.UTF_8)
        : data.toString(
            new GenericDatumReader<>(schema, schema, data)
                .read(null, DecoderFactory.get().binaryDecoder(payload, null)));
  }

  /** With the properties and aliases of each type and field in order, and 1 as 1.0 in a float. */
  private static JsonNode ordered(JsonNode node) {
    if (node.isArray()) {
      ArrayNode copy = Trees.MAPPER.createArrayNode();
      node.forEach(each -> copy.add(ordered(each)));
      return copy;
    }
    if (!node.isObject()) {
      return node;
    }
    Set<String> names = new TreeSet<>();
    node.fieldNames().forEachRemaining(names::add);
    ObjectNode copy = Trees.MAPPER.createObjectNode();
    if (node.has("logicalType")) {
      FIRST_PROPERTIES.stream().filter(node::has).forEach(name -> copy.set(name, node.get(name)));
    }
    for (String name : names) {
      copy.set(name, INNER.contains(name) ? ordered(node.get(name)) : node.get(name));
    }
    if (node.path("default").isIntegralNumber()
        && node.path("type").asText().matches("float|double")) {
      copy.put("default", node.get("default").doubleValue());
    }
    if (node.path("aliases").isArray()) {
      node.get("aliases")
          .valueStream()
          .sorted(Comparator.comparing(JsonNode::asText))
          .forEach(copy.putArray("aliases")::add);
    }
    return copy;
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
      for (String part : INNER) {
        collect(node.path(part), namespace, used, defined);
      }
    }
  }

  private static String qualified(String name, String namespace) {
    return name.contains(".") || namespace.isEmpty() ? name : namespace + "." + name;
  }
}
