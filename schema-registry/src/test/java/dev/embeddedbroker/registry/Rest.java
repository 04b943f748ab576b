package dev.embeddedbroker.registry;

import dev.embeddedbroker.registry.internal.format.Trees;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/**
 * A client of the REST API. An answer is its status and its body, with single quotes for double
 * ones.
 */
record Rest(String url) {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  static String body(String type, String schema) {
    return Trees.MAPPER
        .createObjectNode()
        .put("schemaType", type)
        .put("schema", schema.replace('\'', '"'))
        .toString();
  }

  /** Adds fields to a body. */
  static String with(String body, String fields) {
    return "{" + fields.replace('\'', '"') + "," + body.substring(1);
  }

  String get(String path) {
    return call("GET", path, "");
  }

  String delete(String path) {
    return call("DELETE", path, "");
  }

  String put(String path, String body) {
    return call("PUT", path, body.replace('\'', '"'));
  }

  String post(String path, String body) {
    return call("POST", path, body);
  }

  String call(String method, String path, String body) {
    return start(method, path, body).join();
  }

  CompletableFuture<String> start(String method, String path, String body) {
    return HTTP.sendAsync(
            HttpRequest.newBuilder(URI.create(url + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .thenApply(
            answer ->
                answer.statusCode() + " " + answer.body().replace("\\\"", "'").replace('"', '\''));
  }
}
