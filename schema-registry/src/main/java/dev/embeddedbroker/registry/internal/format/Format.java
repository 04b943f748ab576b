package dev.embeddedbroker.registry.internal.format;

import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The names are those of the REST API. A format's library loads when it is first used. */
public enum Format {
  AVRO,
  JSON,
  PROTOBUF;

  /**
   * Takes the schemas that it refers to, by the names that it uses for them.
   *
   * @throws IllegalArgumentException if the schema is not valid
   */
  public ParsedSchema parse(String text, Map<String, ParsedSchema> references) {
    try {
      return switch (this) {
        case AVRO -> new AvroSchema(text, references);
        case JSON -> new JsonSchema(text, references);
        case PROTOBUF -> ProtobufSchema.of(text, references);
      };
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(Objects.toString(e.getMessage(), e.toString()), e);
    } catch (StackOverflowError e) {
      throw new IllegalArgumentException("It is nested too deeply", e);
    }
  }

  /** The names of the files or types that a schema needs, given the Avro types that are known. */
  public Set<String> needs(String text, Set<String> knownTypes) {
    return switch (this) {
      case AVRO -> AvroSchema.typesUsed(text, knownTypes);
      case JSON -> JsonSchema.filesUsed(Trees.parse(text));
      case PROTOBUF -> ProtobufSchema.imports(text);
    };
  }
}
