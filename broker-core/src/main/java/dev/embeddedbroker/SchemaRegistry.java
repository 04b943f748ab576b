package dev.embeddedbroker;

import java.nio.file.Path;

/**
 * A broker's schema registry, which speaks Confluent's REST API. {@link Broker#reset()} keeps its
 * schemas and ids, because clients cache them, and ends its faults.
 */
public interface SchemaRegistry {
  /** Returns the value for a client's {@code schema.registry.url}. */
  String url();

  /**
   * Registers a {@code .avsc}, {@code .proto} or {@code .json} file as the next version of a
   * subject, and returns its id. Protobuf imports and JSON references are read from the files
   * beside it. An Avro schema may use the types of files that were registered before it.
   *
   * @throws IllegalArgumentException if the file is not a valid schema, or breaks the subject's
   *     compatibility
   */
  int register(String subject, Path file);

  /** Answers every request with this HTTP status, such as 503, until the fault is removed. */
  Fault failWith(int status);

  /** Answers this many requests with this HTTP status. */
  Fault failWith(int status, int times);

  /** Keeps every request waiting until the fault is {@link Fault#release() released} or removed. */
  Fault stall();
}
