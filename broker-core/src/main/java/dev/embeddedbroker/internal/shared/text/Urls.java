package dev.embeddedbroker.internal.shared.text;

import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The parts of a request's address, decoded. */
public final class Urls {
  private Urls() {}

  /** The address at which this machine reaches a server that is bound so. */
  public static String of(InetSocketAddress bound, int port) {
    return "http://"
        + (bound.getAddress().isAnyLocalAddress()
            ? "localhost"
            : bound.getHostString().replaceFirst("(.*:.*)", "[$1]"))
        + ":"
        + port;
  }

  public static List<String> segments(URI address) {
    return Stream.of(address.getRawPath().split("/"))
        .filter(part -> !part.isEmpty())
        .map(part -> decode(part.replace("+", "%2B")))
        .toList();
  }

  public static Map<String, String> query(URI address) {
    Map<String, String> values = new HashMap<>();
    for (String pair : Objects.toString(address.getRawQuery(), "").split("&")) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()) {
        values.put(decode(parts[0]), parts.length < 2 ? "true" : decode(parts[1]));
      }
    }
    return values;
  }

  private static String decode(String text) {
    return URLDecoder.decode(text, StandardCharsets.UTF_8);
  }
}
