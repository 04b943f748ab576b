package dev.embeddedbroker.standalone.internal.control;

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
 * @param action gives what is sent as JSON
 */
record Operation(
    String route, String summary, List<Field> fields, Function<Request, Object> action) {
  static final String TIMEOUT = "timeoutMs:integer";

  /** In place of fields: the body is records in the fixture format. */
  static final String RECORDS = "records:records";

  /** Its type is a JSON Schema type, or {@code strings}. */
  record Field(String name, String type, boolean required) {}

  /** Takes fields as {@code name:type}, with a {@code !} after those that are required. */
  static Operation of(
      String route, String summary, Function<Request, Object> action, String... fields) {
    return new Operation(
        route,
        summary,
        Stream.of(fields)
            .map(each -> new Field(each.split(":")[0], each.split("[:!]")[1], each.endsWith("!")))
            .toList(),
        action);
  }

  static Operation doing(String route, String summary, Consumer<Request> action, String... fields) {
    return of(
        route,
        summary,
        request -> {
          action.accept(request);
          return Map.of();
        },
        fields);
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
