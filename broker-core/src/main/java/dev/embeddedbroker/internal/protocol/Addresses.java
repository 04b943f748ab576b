package dev.embeddedbroker.internal.protocol;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads IP addresses without ever asking a name server, which would stall the broker's thread. */
public final class Addresses {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
  private static final Pattern IPV6 = Pattern.compile("[0-9a-fA-F]*:[0-9a-fA-F:.]+");

  private Addresses() {}

  /** Returns null for text that is not an address. */
  public static @Nullable InetAddress literal(String text) {
    try {
      if (IPV6.matcher(text).matches()) {
        return InetAddress.getByName("[" + text + "]");
      }
      return IPV4.matcher(text).matches() ? InetAddress.getByName(text) : null;
    } catch (UnknownHostException malformed) {
      return null;
    }
  }
}
