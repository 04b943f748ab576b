package dev.embeddedbroker;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One record of a topic. Every array that it returns is a copy. */
public interface StoredRecord {
  /** Returns the name of the record's topic. */
  String topic();

  /** Returns the number of the record's partition. */
  int partition();

  /** Returns the record's offset in its partition. */
  long offset();

  /** Returns the record's timestamp, in milliseconds since the epoch. */
  long timestamp();

  /** Returns the key, or null if there is none. */
  byte @Nullable [] key();

  /** Decodes the key. A Kafka deserializer fits as {@code deserializer::deserialize}. */
  default <T> T key(BiFunction<String, byte @Nullable [], T> decoder) {
    return decoder.apply(topic(), key());
  }

  /** Returns the key as UTF-8 text, or null if there is none. */
  default @Nullable String keyAsString() {
    return text(key());
  }

  /** Returns the value, or null for a tombstone. */
  byte @Nullable [] value();

  /** Decodes the value. A Kafka deserializer fits as {@code deserializer::deserialize}. */
  default <T> T value(BiFunction<String, byte @Nullable [], T> decoder) {
    return decoder.apply(topic(), value());
  }

  /** Returns the value as UTF-8 text, or null for a tombstone. */
  default @Nullable String valueAsString() {
    return text(value());
  }

  /** Returns the headers in the order that they were sent. */
  List<Header> headers();

  /** Returns the last header of that name. */
  default Optional<Header> header(String name) {
    return headers().stream().filter(h -> h.name().equals(name)).reduce((first, last) -> last);
  }

  private static @Nullable String text(byte @Nullable [] bytes) {
    return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
  }

  /** One header of a record. */
  interface Header {
    /** Returns the header's name. */
    String name();

    /** Returns the value, or null if there is none. */
    byte @Nullable [] value();

    /** Returns the value as UTF-8 text, or null if there is none. */
    default @Nullable String valueAsString() {
      return text(value());
    }
  }
}
