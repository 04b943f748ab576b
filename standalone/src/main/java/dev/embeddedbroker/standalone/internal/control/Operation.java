package dev.embeddedbroker.standalone.internal.control;

import com.fasterxml.jackson.databind.JavaType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One call of the API. Dispatch, the checks of its fields and the OpenAPI document all come from
 * this.
 *
 * @param route the method and the path, as in {@code GET /topics/{topic}}
 * @param answer the type of what the action gives, which is sent as JSON
 */
record Operation(
    String route,
    String summary,
    List<Field> fields,
    JavaType answer,
    Function<Request, ?> action) {
  static final String TIMEOUT = "timeoutMs:integer";

  /** In place of fields: the body is records in the fixture format. */
  static final String RECORDS = "records:records";

  /**
   * @param type a JSON Schema type, or {@code strings}
   * @param values what a string is, or a list or an object holds
   */
  record Field(String name, String type, Class<?> values, boolean required) {}

  /** Takes fields as {@code name:type}, with a {@code !} after those that are required. */
  static <T extends Record> Operation of(
      String route,
      String summary,
      Class<T> answer,
      Function<Request, T> action,
      String... fields) {
    return new Operation(route, summary, parse(fields), Request.JSON.constructType(answer), action);
  }

  static <T extends Record> Operation listing(
      String route,
      String summary,
      Class<T> item,
      Function<Request, List<T>> action,
      String... fields) {
    JavaType list = Request.JSON.getTypeFactory().constructCollectionType(List.class, item);
    return new Operation(route, summary, parse(fields), list, action);
  }

  static Operation doing(String route, String summary, Consumer<Request> action, String... fields) {
    return of(
        route,
        summary,
        Answers.Done.class,
        request -> {
          action.accept(request);
          return new Answers.Done();
        },
        fields);
  }

  private static List<Field> parse(String... fields) {
    return Stream.of(fields)
        .map(
            each ->
                new Field(
                    each.split(":")[0], each.split("[:!]")[1], String.class, each.endsWith("!")))
        .toList();
  }

  /** Tells generated clients that a field holds something other than free text. */
  Operation where(String name, Class<?> values) {
    List<Field> narrowed =
        fields.stream()
            .map(
                each ->
                    each.name.equals(name)
                        ? new Field(name, each.type, values, each.required)
                        : each)
            .toList();
    return new Operation(route, summary, narrowed, answer, action);
  }

  String method() {
    return route.split(" ")[0];
  }

  String path() {
    return route.split(" ")[1];
  }

  boolean takesRecords() {
    return fields.stream().anyMatch(field -> field.type.equals("records"));
  }

  /** The values of the path's variables, if it is this one. */
  Optional<Map<String, String>> match(List<String> segments) {
    String[] own = path().substring(1).split("/");
    Map<String, String> variables = new HashMap<>();
    for (int index = 0; index < own.length && own.length == segments.size(); index++) {
      if (own[index].startsWith("{")) {
        variables.put(own[index].replaceAll("[{}]", ""), segments.get(index));
      } else if (!own[index].equals(segments.get(index))) {
        return Optional.empty();
      }
    }
    return own.length == segments.size() ? Optional.of(variables) : Optional.empty();
  }
}
