package dev.embeddedbroker.internal.security.acl;

import dev.embeddedbroker.internal.protocol.Addresses;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of addresses in CIDR notation, as the host of an ACL may be. */
record Subnet(InetAddress base, int prefixBits) {
  private static final Pattern IPV4 =
      Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})/(\\d{1,2})");

  /** Throws an IllegalArgumentException with the text that Kafka sends. */
  static Subnet parse(String text) {
    return text.contains(":") ? parseVersion6(text) : parseVersion4(text);
  }

  boolean contains(InetAddress address) {
    return address.getClass() == base.getClass() && prefixOf(address).equals(prefixOf(base));
  }

  private BigInteger prefixOf(InetAddress address) {
    byte[] bytes = address.getAddress();
    return new BigInteger(1, bytes).shiftRight(bytes.length * Byte.SIZE - prefixBits);
  }

  private static Subnet parseVersion4(String text) {
    Matcher parts = IPV4.matcher(text);
    if (!parts.matches()) {
      throw unparsable(text, "");
    }
    StringJoiner address = new StringJoiner(".");
    for (int group = 1; group <= 4; group++) {
      address.add(Integer.toString(atMost(255, parts.group(group))));
    }
    return new Subnet(
        Objects.requireNonNull(Addresses.literal(address.toString())), atMost(32, parts.group(5)));
  }

  private static Subnet parseVersion6(String text) {
    String[] parts = text.split("/", 2);
    if (!parts[1].matches("-?\\d{1,9}")) {
      throw unparsable(text, " - invalid prefix length");
    }
    int bits = Integer.parseInt(parts[1]);
    if (bits < 0 || bits > 128) {
      throw unparsable(text, " - prefix length must be between 0 and 128");
    }
    InetAddress base = Addresses.literal(parts[0]);
    if (!(base instanceof Inet6Address)) {
      throw unparsable(parts[0], base == null ? "" : " - not an IPv6 address");
    }
    return new Subnet(base, bits);
  }

  private static int atMost(int limit, String digits) {
    int value = Integer.parseInt(digits);
    if (value > limit) {
      throw new IllegalArgumentException("Value [" + value + "] not in range [0," + limit + "]");
    }
    return value;
  }

  private static IllegalArgumentException unparsable(String text, String reason) {
    return new IllegalArgumentException("Could not parse [" + text + "]" + reason);
  }
}
