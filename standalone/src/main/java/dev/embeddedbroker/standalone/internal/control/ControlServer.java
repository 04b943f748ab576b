package dev.embeddedbroker.standalone.internal.control;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.shared.text.Urls;
import dev.embeddedbroker.internal.shared.text.Words;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Serves the control API and the live report.
 *
 * <p>It routes by a table of operations, from which the OpenAPI document is written too.
 *
 * <p>It runs on Netty, which tells it when a waiting client has left. The schema registry cannot
 * share it, because that runs in the user's JVM and must add no library.
 */
public final class ControlServer implements AutoCloseable {
  private static final int MEGABYTES_OF_RECORDS = 16;
  // As a tree, a body can be thirty times its size.
  private static final int MEGABYTES_OF_FIELDS = 1;

  private final List<Operation> operations =
      Stream.of(
              BrokerOperations.all(),
              TopicOperations.all(),
              GroupOperations.all(),
              FaultOperations.all())
          .flatMap(List::stream)
          .toList();
  private final Brokers brokers;
  private final Guard guard;
  private final HttpPort port;
  private final String url;

  public ControlServer(
      InetSocketAddress address, String token, String advertisedHost, Brokers brokers) {
    if (token.isBlank() && !address.getAddress().isLoopbackAddress()) {
      throw new IllegalArgumentException(
          "Beyond loopback the control API needs a token. Set EMBEDDEDBROKER_CONTROL_TOKEN, or give --control-token");
    }
    this.brokers = brokers;
    guard =
        new Guard(
            token,
            Stream.of(address.getHostString(), advertisedHost)
                .filter(name -> !name.isEmpty())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet()));
    port = new HttpPort(address, this::route);
    url = Urls.of(address, port.number());
  }

  /** Makes it the broker that paths with no prefix are about. */
  public void serve(Broker main) {
    brokers.setMain(main);
  }

  public String url() {
    return url;
  }

  public Brokers brokers() {
    return brokers;
  }

  @Override
  public void close() {
    port.close();
  }

  private HttpConnection.Route route(HttpRequest request) {
    guard.check(request.headers());
    URI address = URI.create(request.uri());
    List<String> whole = Urls.segments(address);
    String method = request.method().name();
    boolean prefixed = whole.size() > 2 && whole.get(0).equals("brokers");
    List<String> path = prefixed ? whole.subList(2, whole.size()) : whole;
    String root = "http://" + request.headers().get("Host");
    if (method.equals("GET") && (path.isEmpty() || path.equals(List.of("live.js")))) {
      return new HttpConnection.Route(
          MEGABYTES_OF_FIELDS,
          body ->
              path.isEmpty() ? file("live.html", "text/html") : file("live.js", "text/javascript"));
    }
    if (method.equals("GET") && path.equals(List.of("openapi.json"))) {
      String server = prefixed ? root + "/brokers/" + whole.get(1) : root;
      return new HttpConnection.Route(
          MEGABYTES_OF_FIELDS, body -> HttpAnswers.json(OpenApi.of(operations, server)));
    }
    Operation operation = find(method, path);
    return new HttpConnection.Route(
        operation.takesRecords() ? MEGABYTES_OF_RECORDS : MEGABYTES_OF_FIELDS,
        body -> {
          ObjectNode fields = Request.fieldsOf(operation, Urls.query(address), body);
          Brokers.Hosted hosted = brokers.get(prefixed ? whole.get(1) : Brokers.MAIN);
          Map<String, String> variables = operation.match(path).orElseThrow();
          return HttpAnswers.json(
              operation
                  .action()
                  .apply(new Request(brokers, hosted, root, variables, fields, body)));
        });
  }

  private static FullHttpResponse file(String name, String type) {
    try (InputStream in = Objects.requireNonNull(ControlServer.class.getResourceAsStream(name))) {
      return HttpAnswers.of(type, in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Operation find(String method, List<String> path) {
    List<Operation> here =
        operations.stream().filter(each -> each.match(path).isPresent()).toList();
    String given = Words.plain("/" + String.join("/", path));
    if (here.isEmpty()) {
      throw new HttpError(404, "There is no " + given + ". /openapi.json lists the calls");
    }
    return here.stream()
        .filter(each -> each.method().equals(method))
        .findFirst()
        .orElseThrow(
            () ->
                new HttpError(
                    405,
                    given + " takes " + here.stream().map(Operation::method).distinct().toList()));
  }
}
