package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.embeddedbroker.internal.text.Urls;
import dev.embeddedbroker.registry.internal.format.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One request to the REST API.
 *
 * @param path its segments, decoded
 */
record RestCall(String method, List<String> path, Map<String, String> query, JsonNode body) {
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
      return new RestCall(
          exchange.getRequestMethod(),
          Urls.segments(exchange.getRequestURI()),
          Urls.query(exchange.getRequestURI()),
          Trees.parse(new String(bytes, StandardCharsets.UTF_8)));
    } catch (IllegalArgumentException e) {
      throw new ApiError(400, "The request cannot be read: " + e.getMessage());
    }
  }

  /** Such as {@code GET subjects _ versions}, with each name and number left out. */
  String shape() {
    int firstName =
        !path.isEmpty() && List.of("schemas", "compatibility").contains(path.get(0)) ? 2 : 1;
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
    return "true".equalsIgnoreCase(query.get(flag));
  }

  int version(int index) {
    String text = path.get(index);
    if (!text.matches("latest|-1|[1-9]\\d{0,8}")) {
      throw new ApiError(
          42202,
          "The specified version '"
              + text
              + "' is not a valid version id. Allowed values are between [1, 2^31-1] and the string \"latest\"");
    }
    return text.equals("latest") ? -1 : Integer.parseInt(text);
  }
}
