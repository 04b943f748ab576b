package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One entry of {@code listeners} or {@code advertised.listeners}.
 *
 * @param host empty if the entry names none
 * @param port 0 for any free one, or in an advertised entry for the one that is bound
 */
public record Endpoint(String listener, String host, int port) {
  static final int HIGHEST_PORT = 65_535;

  static Map<String, Endpoint> parseAll(String config, String text) {
    Map<String, Endpoint> endpoints = new LinkedHashMap<>();
    for (String item : ConfigValues.items(text)) {
      Matcher parts = Pattern.compile("([\\w.-]+)://\\[?([\\w.:%-]*?)]?:(\\d{1,5})").matcher(item);
      if (!parts.matches() || Integer.parseInt(parts.group(3)) > HIGHEST_PORT) {
        throw new IllegalArgumentException(
            "Config "
                + config
                + " has "
                + Words.quoted(item)
                + ", which is not of the form NAME://host:port");
      }
      String name = parts.group(1).toUpperCase(Locale.ROOT);
      if (endpoints.put(name, new Endpoint(name, parts.group(2), Integer.parseInt(parts.group(3))))
          != null) {
        throw new IllegalArgumentException(
            "Config " + config + " names the listener " + name + " twice");
      }
    }
    return endpoints;
  }

  public Endpoint withHost(String other) {
    return new Endpoint(listener, other, port);
  }

  public Endpoint withPort(int other) {
    return new Endpoint(listener, host, other);
  }

  /** As {@code bootstrap.servers} has it. */
  public String address() {
    // A builder, because the first string concatenation in a JVM costs tens of milliseconds.
    StringBuilder text = new StringBuilder(host);
    return (host.contains(":") ? text.insert(0, '[').append(']') : text)
        .append(':')
        .append(port)
        .toString();
  }

  boolean isEveryAddress() {
    return host.equals("0.0.0.0") || host.equals("::");
  }

  @Override
  public String toString() {
    return listener.concat("://").concat(address());
  }
}
