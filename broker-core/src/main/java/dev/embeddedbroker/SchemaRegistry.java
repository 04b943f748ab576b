package dev.embeddedbroker;

import java.nio.file.Path;

/**
 * A broker's schema registry, which speaks Confluent's REST API. {@link Broker#reset()} keeps its
 * schemas and ids, because clients cache them, and ends its faults.
 *
 * <p>The registry refuses what is past these limits:
 *
 * <ul>
 *   <li>A request or a file may have 4 MB.
 *   <li>JSON may be nested 200 levels deep, Protobuf 50, and files that need each other 100.
 *   <li>The JSON of a request or a schema may have 300,000 tokens: names, values and brackets.
 *   <li>A Protobuf file may have 10,000 messages, enums and services.
 *   <li>One comparison of two schemas may take 1 million steps, and follow as many {@code $ref}s in
 *       a row as the thread's stack holds.
 *   <li>The defaults of an Avro record may have 10 million values when they are written out.
 * </ul>
 */
public interface SchemaRegistry {
  /** Returns the value for a client's {@code schema.registry.url}. */
  String url();

  /**
   * Registers a {@code .avsc}, {@code .proto} or {@code .json} file as the next version of a
   * subject, and returns its id. Protobuf imports and JSON references are read from the files
   * beside it. An Avro schema may use the types of files that were registered before it.
   *
   * <p>The file may also hold the schema as a quoted string, or a saved answer of a registry. A
   * file that is empty, has another format's ending, or is JSON with no keyword of JSON Schema is
   * refused.
   *
   * <p>An import or a {@code $ref} is looked for in the file's folder and those above it. The files
   * of {@code google/protobuf}, {@code google/type} and {@code confluent} are built in. A URL is
   * never loaded: the file beside this one that is named as the URL's last part stands for it.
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
