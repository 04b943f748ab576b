package dev.embeddedbroker.registry.internal.format;

import java.io.IOException;
import java.util.List;

/** A valid schema, with its references resolved. */
public interface ParsedSchema {
  /** Without the differences of layout that never count. */
  String text();

  /** Without those of order and spelling, too. */
  String normalised();

  /** What {@code format=serialized} gives. */
  default String serialized() {
    return text();
  }

  /** Why it may fail to read what was written with another schema of its format. */
  List<String> problemsReading(ParsedSchema writer);

  String decode(byte[] payload) throws IOException;
}
