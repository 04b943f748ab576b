package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.embeddedbroker.internal.shared.text.Urls;
import dev.embeddedbroker.registry.internal.format.Trees;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One request to the REST API.
 *
 * @param path its segments, decoded
 * @param query with each value of a name that is given several times
 */
record RestCall(String method, List<String> path, Map<String, List<String>> query, JsonNode body) {
  private static final int MOST_BYTES = 4 << 20;

  static RestCall of(HttpExchange exchange) throws IOException {
    byte[] bytes = exchange.getRequestBody().readNBytes(MOST_BYTES + 1);
    if (bytes.length > MOST_BYTES) {
      throw new ApiError(413, "A request may have at most 4 MB");
    }
    String type = Objects.toString(exchange.getRequestHeaders().getFirst("Content-Type"), "");
    // These are the types that a web page can send unasked.
    if (type.matches("(?i)(text/plain|application/x-www-form|multipart/).*")) {
      throw new ApiError(
          415,
          "The Content-Type must be application/vnd.schemaregistry.v1+json or application/json");
    }
    try {
      List<String> path = Urls.segments(exchange.getRequestURI());
      boolean namesDefaultContext =
          path.size() > 2 && path.get(0).equals("contexts") && path.get(1).matches(":?\\.:?");
      return new RestCall(
          exchange.getRequestMethod(),
          path.subList(namesDefaultContext ? 2 : 0, path.size()),
          query(exchange.getRequestURI()),
          Trees.parse(new String(bytes, StandardCharsets.UTF_8)));
    } catch (IllegalArgumentException e) {
      throw new ApiError(400, "The request cannot be read: " + e.getMessage());
    }
  }

  /** {@code :.:orders} is {@code orders} in the default context. */
  static String withoutContext(String subject) {
    return subject.startsWith(":.:") ? subject.substring(3) : subject;
  }

  /** Such as {@code GET subjects _ versions}, with each name and number left out. */
  String shape() {
    int firstName =
        !path.isEmpty() && List.of("schemas", "compatibility", "v1").contains(path.get(0)) ? 2 : 1;
    return method
        + IntStream.range(0, path.size())
            .mapToObj(
                index ->
                    " "
                        + (index >= firstName && (index - firstName) % 2 == 0
                            ? "_"
                            : path.get(index)))
            .collect(Collectors.joining());
  }

  boolean has(String flag) {
    return value(flag).equalsIgnoreCase("true");
  }

  /** Empty if it is not given. */
  String value(String name) {
    return values(name).stream().findFirst().orElse("");
  }

  List<String> values(String name) {
    return query.getOrDefault(name, List.of());
  }

  <T> List<T> page(Stream<T> all) {
    return page(all, Integer.MAX_VALUE);
  }

  /** The part that {@code offset} and {@code limit} ask for. */
  <T> List<T> page(Stream<T> all, int most) {
    int limit = number("limit");
    return all.skip(Math.max(0, number("offset")))
        .limit(limit > 0 ? Math.min(limit, most) : most)
        .toList();
  }

  int version(int index) {
    String text = path.get(index);
    if (!text.matches("(?i)latest|-1")
        && !(text.matches("[1-9]\\d{0,9}") && Long.parseLong(text) <= Integer.MAX_VALUE)) {
      throw new ApiError(
          42202,
          "The specified version '"
              + text
              + "' is not a valid version id. Allowed values are between [1, 2^31-1] and the string \"latest\"");
    }
    return text.equalsIgnoreCase("latest") ? Versions.LATEST : Integer.parseInt(text);
  }

  private int number(String name) {
    try {
      return value(name).isEmpty() ? 0 : Integer.parseInt(value(name));
    } catch (NumberFormatException e) {
      throw new ApiError(400, "The parameter " + name + " must be an integer");
    }
  }

  private static Map<String, List<String>> query(URI address) {
    Map<String, List<String>> values = new HashMap<>();
    for (String pair : Objects.toString(address.getRawQuery(), "").split("&", -1)) {
      Urls.query(URI.create("?" + pair))
          .forEach(
              (name, value) -> values.computeIfAbsent(name, any -> new ArrayList<>()).add(value));
    }
    return values;
  }
}
