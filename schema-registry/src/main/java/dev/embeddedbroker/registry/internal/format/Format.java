package dev.embeddedbroker.registry.internal.format;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The names are those of the REST API. A format's library loads when it is first used. */
public enum Format {
  AVRO,
  JSON,
  PROTOBUF;

  /** A new Avro schema has its defaults and namespaces checked. One that is looked up has not. */
  public enum Purpose {
    REGISTER,
    LOOK_UP
  }

  /**
   * Takes the schemas that it refers to, by the names that it uses for them.
   *
   * @throws IllegalArgumentException if the schema is not valid
   */
  public ParsedSchema parse(String text, Map<String, ParsedSchema> references, Purpose purpose) {
    return explained(
        () ->
            switch (this) {
              case AVRO -> new AvroSchema(text, references, purpose);
              case JSON -> new JsonSchema(text, references);
              case PROTOBUF -> new ProtobufSchema(text, references);
            });
  }

  /** The names of the files or types that a schema needs, given the Avro types that are known. */
  public Set<String> needs(String text, Set<String> knownTypes) {
    return explained(
        () ->
            switch (this) {
              case AVRO ->
                  AvroSchema.typesUsed(text).stream()
                      .filter(knownTypes::contains)
                      .collect(Collectors.toCollection(TreeSet::new));
              case JSON -> new JsonDocument(Trees.parse(text), Map.of()).filesUsed();
              case PROTOBUF -> ProtobufSchema.imports(text);
            });
  }

  /**
   * A registry takes a schema that says nothing, but a file with one is hardly what its user meant.
   *
   * @throws IllegalArgumentException if it says nothing
   */
  public void requireContent(String text) {
    if (this == JSON && !explained(() -> JsonDialect.hasKeywords(Trees.parse(text)))) {
      throw new IllegalArgumentException(
          "it has no keyword of JSON Schema, such as \"type\" or \"properties\", and so would take any document");
    }
    if (this == PROTOBUF && !explained(() -> ProtobufSchema.hasTypes(text))) {
      throw new IllegalArgumentException("it defines no message and no enum");
    }
  }

  /** Without the packages of a library's classes, which in our jar mean nothing to a user. */
  public static String cause(Throwable failure) {
    return Objects.toString(failure.getMessage(), failure.getClass().getSimpleName())
        .replaceAll("\\bdev\\.embeddedbroker\\.(?:[a-z]++\\.)++", "");
  }

  private static <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(cause(e), e);
    } catch (StackOverflowError e) {
      throw new IllegalArgumentException("It is nested too deeply", e);
    }
  }
}
