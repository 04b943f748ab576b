package dev.embeddedbroker.internal.security.quota;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Addresses;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whom a quota is for.
 *
 * @param names a name for each type of part; an empty one stands for the default of its type
 */
public record QuotaEntity(Map<String, Optional<String>> names) {
  public static final String USER = "user";
  public static final String CLIENT_ID = "client-id";
  public static final String IP = "ip";

  public static boolean isType(String type) {
    return type.equals(USER) || type.equals(CLIENT_ID) || type.equals(IP);
  }

  boolean isAddress() {
    return names.containsKey(IP);
  }

  void check() {
    if (names.isEmpty()) {
      throw invalid("Invalid empty client quota entity");
    }
    names.forEach(
        (type, name) -> {
          if (!isType(type)) {
            throw invalid("Unhandled client quota entity type: " + type);
          }
          if (name.filter(String::isEmpty).isPresent()) {
            throw invalid("Empty " + type + " not supported");
          }
        });
    if (isAddress() && names.size() > 1) {
      throw invalid(
          "Invalid quota entity combination, IP entity shouldnot be combined with User or ClientId");
    }
    String address = names.getOrDefault(IP, Optional.empty()).orElse("localhost");
    if (!address.equals("localhost") && Addresses.literal(address) == null) {
      throw invalid(address + " is not a valid IP or resolvable host.");
    }
  }

  /** As Kafka writes it in error messages. */
  @Override
  public String toString() {
    Map<String, @Nullable String> entries = new HashMap<>();
    names.forEach((type, name) -> entries.put(type, name.orElse(null)));
    return "ClientQuotaEntity(entries=" + entries + ")";
  }

  static Refusal invalid(String message) {
    return new Refusal(ErrorCode.INVALID_REQUEST, message);
  }
}
