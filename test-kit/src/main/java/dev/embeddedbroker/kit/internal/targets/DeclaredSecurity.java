package dev.embeddedbroker.kit.internal.targets;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.SaslMechanism;
import java.util.List;

/** The security that a test asks for. */
public record DeclaredSecurity(
    boolean tls,
    boolean mutualTls,
    List<SaslMechanism> sasl,
    List<User> users,
    boolean enforceAcls,
    List<String> superUsers) {
  public static final DeclaredSecurity NONE =
      new DeclaredSecurity(false, false, List.of(), List.of(), false, List.of());

  public DeclaredSecurity {
    sasl = List.copyOf(sasl);
    users = List.copyOf(users);
    superUsers = List.copyOf(superUsers);
  }

  void applyTo(Broker.Builder builder) {
    if (tls) {
      builder.tls();
    }
    if (mutualTls) {
      builder.mutualTls();
    }
    if (enforceAcls) {
      builder.enforceAcls();
    }
    sasl.forEach(builder::sasl);
    users.forEach(user -> builder.user(user.name(), user.password()));
    superUsers.forEach(builder::superUser);
  }

  /** A user. No text made of it shows the password. */
  public record User(String name, String password) {
    public static User parse(String text) {
      int sign = text.indexOf('=');
      if (sign < 0) {
        throw new IllegalArgumentException("Each of the users must be of the form name=password");
      }
      return new User(text.substring(0, sign).strip(), text.substring(sign + 1));
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
