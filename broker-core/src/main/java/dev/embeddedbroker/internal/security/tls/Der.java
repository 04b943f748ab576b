package dev.embeddedbroker.internal.security.tls;

import dev.embeddedbroker.internal.security.credentials.Secrets;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;

/** The little of ASN.1's distinguished encoding that a certificate needs. */
final class Der {
  private static final int CONSTRUCTED_CONTEXT = 0xA0;
  private static final int PRIMITIVE_CONTEXT = 0x80;

  private Der() {}

  static byte[] sequence(byte[]... items) {
    return tagged(0x30, items);
  }

  static byte[] integer(BigInteger value) {
    return tagged(0x02, value.toByteArray());
  }

  static byte[] yes() {
    return tagged(0x01, new byte[] {-1});
  }

  static byte[] bits(int unusedAtEnd, byte... bytes) {
    return tagged(0x03, new byte[] {(byte) unusedAtEnd}, bytes);
  }

  static byte[] octets(byte[] bytes) {
    return tagged(0x04, bytes);
  }

  /** Takes an identifier that is encoded already, in hexadecimal. */
  static byte[] objectId(String hex) {
    return tagged(0x06, HexFormat.of().parseHex(hex));
  }

  static byte[] time(Instant instant) {
    String digits = instant.truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:T]", "");
    // RFC 5280 has two-digit years until 2050.
    return digits.compareTo("2050") < 0
        ? tagged(0x17, Secrets.utf8(digits.substring(2)))
        : tagged(0x18, Secrets.utf8(digits));
  }

  static byte[] explicit(int number, byte[] value) {
    return tagged(CONSTRUCTED_CONTEXT | number, value);
  }

  static byte[] implicit(int number, byte[] content) {
    return tagged(PRIMITIVE_CONTEXT | number, content);
  }

  private static byte[] tagged(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length < 0x80) {
      out.write(length);
    } else {
      int count = Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE;
      out.write(0x80 | count);
      for (int i = count - 1; i >= 0; i--) {
        out.write(length >>> (i * Byte.SIZE));
      }
    }
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }
}
