package dev.embeddedbroker.standalone.internal.control;

import dev.embeddedbroker.internal.shared.text.Words;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Keeps web pages, and other machines with no token, from driving the broker. */
record Guard(String token, Set<String> ownNames) {
  // No other site can be served under these, as it can under a name that it points at this machine.
  private static final Pattern LITERAL = Pattern.compile("\\d+(\\.\\d+){3}|\\[[\\p{XDigit}:.]+]");
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.\\d+){3}|\\[(::|(0:){7})1]");

  void check(HttpHeaders headers) {
    String host = Objects.toString(headers.get("Host"), "").toLowerCase(Locale.ROOT);
    String name = host.replaceFirst(":\\d+$", "");
    if (!LOOPBACK.matcher(name).matches()
        && !ownNames.contains(name)
        && (token.isEmpty() || !LITERAL.matcher(name).matches())) {
      throw new HttpError(
          403,
          "The Host "
              + Words.quoted(host)
              + " is foreign. Use localhost, or the name given to --advertised-host");
    }
    String origin = headers.get("Origin");
    if (origin != null && !origin.equalsIgnoreCase("http://" + host)) {
      throw new HttpError(403, "The Origin " + Words.quoted(origin) + " is foreign");
    }
    if (!token.isEmpty()
        && !MessageDigest.isEqual(
            token.getBytes(StandardCharsets.UTF_8),
            given(headers).getBytes(StandardCharsets.UTF_8))) {
      throw new HttpError(401, "Send the token as \"Authorization: Bearer TOKEN\"");
    }
  }

  private static String given(HttpHeaders headers) {
    String[] parts = Objects.toString(headers.get("Authorization"), "").split(" +", 2);
    if (parts.length < 2) {
      return "";
    }
    return parts[0].equalsIgnoreCase("Basic")
        ? new String(Base64.getDecoder().decode(parts[1]), StandardCharsets.UTF_8)
            .replaceFirst("^[^:]*:", "")
        : parts[1];
  }
}
