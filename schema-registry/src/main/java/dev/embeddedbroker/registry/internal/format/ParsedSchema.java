package dev.embeddedbroker.registry.internal.format;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A valid schema, with its references resolved. */
public interface ParsedSchema {
  /** Without the differences of layout that never count. */
  String text();

  /** Without those of order and spelling, too. */
  String normalised();

  /** A text that is equal for two schemas if a look-up of one finds the other. */
  default String likeness() {
    return text();
  }

  /** What the parameter {@code format} gives, if its value means something for this format. */
  default Optional<String> formatted(String style) {
    return Optional.empty();
  }

  /** By the names that it uses for them. */
  Map<String, ParsedSchema> references();

  /** Its references and theirs, each after those that it needs. A name counts once. */
  default Map<String, ParsedSchema> allReferences() {
    Map<String, ParsedSchema> found = new LinkedHashMap<>();
    collect(this, found);
    return found;
  }

  /**
   * Why it may fail to read what was written with another schema of its format.
   *
   * @throws IllegalArgumentException if the two are too complex to be compared
   */
  List<String> problemsReading(ParsedSchema writer, Policy policy);

  boolean hasTopLevelField(String name);

  /** Makes the further checks of the config {@code validateFields}. */
  default void validateFields() {}

  String decode(byte[] payload) throws IOException;

  /** The config {@code compatibilityPolicy}. It matters only to JSON Schema. */
  enum Policy {
    STRICT,
    LENIENT
  }

  private static void collect(ParsedSchema schema, Map<String, ParsedSchema> found) {
    schema
        .references()
        .forEach(
            (name, each) -> {
              if (!found.containsKey(name)) {
                collect(each, found);
                found.putIfAbsent(name, each);
              }
            });
  }
}
