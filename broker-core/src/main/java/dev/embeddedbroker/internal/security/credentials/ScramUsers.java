package dev.embeddedbroker.internal.security.credentials;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The SCRAM credentials: those of the declared users, and those set through the API (KIP-554). */
public final class ScramUsers {
  private final Map<String, Map<Scram, ScramCredential>> users = new TreeMap<>();

  public ScramUsers(List<SaslMechanism> enabled, Map<String, String> passwords) {
    for (Scram scram : Scram.values()) {
      if (enabled.contains(scram.mechanism())) {
        passwords.forEach(
            (user, password) -> put(user, scram, ScramCredential.of(scram, password)));
      }
    }
  }

  public List<String> names() {
    return List.copyOf(users.keySet());
  }

  /** The iteration count of each credential that the user has. */
  public Map<Scram, Integer> iterations(String user) {
    Map<Scram, Integer> counts = new EnumMap<>(Scram.class);
    users
        .getOrDefault(user, Map.of())
        .forEach((scram, credential) -> counts.put(scram, credential.iterations()));
    return counts;
  }

  /** Checks a new credential, and returns the action that stores it. */
  public Runnable planUpsert(
      String user, byte mechanism, int iterations, byte[] salt, byte[] saltedPassword) {
    Scram scram = check(user, mechanism);
    if (iterations < Scram.MIN_ITERATIONS || iterations > Scram.MAX_ITERATIONS) {
      throw new Refusal(
          ErrorCode.UNACCEPTABLE_CREDENTIAL,
          iterations < Scram.MIN_ITERATIONS ? "Too few iterations" : "Too many iterations");
    }
    if (saltedPassword.length == 0) {
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    return () ->
        put(user, scram, new ScramCredential(scram, salt, iterations, () -> saltedPassword));
  }

  /** Checks that a credential exists, and returns the action that deletes it. */
  public Runnable planDeletion(String user, byte mechanism) {
    Scram scram = check(user, mechanism);
    if (find(user, scram) == null) {
      throw new Refusal(
          ErrorCode.RESOURCE_NOT_FOUND, "Attempt to delete a user credential that does not exist");
    }
    return () ->
        users.computeIfPresent(
            user, (name, own) -> own.remove(scram) != null && own.isEmpty() ? null : own);
  }

  public @Nullable ScramCredential find(String user, Scram scram) {
    return users.getOrDefault(user, Map.of()).get(scram);
  }

  private void put(String user, Scram scram, ScramCredential credential) {
    users.computeIfAbsent(user, name -> new EnumMap<>(Scram.class)).put(scram, credential);
  }

  private static Scram check(String user, byte mechanism) {
    if (user.isEmpty()) {
      throw new Refusal(ErrorCode.UNACCEPTABLE_CREDENTIAL, "Username must not be empty");
    }
    return Arrays.stream(Scram.values())
        .filter(scram -> scram.code() == mechanism)
        .findFirst()
        .orElseThrow(
            () -> new Refusal(ErrorCode.UNSUPPORTED_SASL_MECHANISM, "Unknown SCRAM mechanism"));
  }
}
