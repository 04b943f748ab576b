package dev.embeddedbroker.internal.security;

import dev.embeddedbroker.SaslMechanism;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What a builder has been told about security. It has no toString, because it holds passwords. */
public final class SecurityOptions {
  final Set<SaslMechanism> mechanisms = new LinkedHashSet<>();
  final Map<String, String> passwords = new LinkedHashMap<>();
  final Set<String> superUsers = new LinkedHashSet<>();
  boolean tls;
  boolean mutualTls;
  boolean acls;

  public void tls() {
    tls = true;
  }

  public void mutualTls() {
    tls = true;
    mutualTls = true;
  }

  public void sasl(SaslMechanism mechanism) {
    mechanisms.add(Objects.requireNonNull(mechanism, "A SASL mechanism"));
  }

  public void user(String name, String password) {
    checkName(name);
    if (Objects.requireNonNull(password, "A password").isEmpty() || password.indexOf(0) >= 0) {
      throw new IllegalArgumentException(
          "The password of user \"" + name + "\" is empty or has a NUL character");
    }
    if (passwords.putIfAbsent(name, password) != null) {
      throw new IllegalArgumentException("User \"" + name + "\" is declared twice");
    }
  }

  public void superUser(String name) {
    checkName(name);
    if (name.startsWith("User:")) {
      throw new IllegalArgumentException(
          "A super user is a name such as \"alice\", not the principal \""
              + name
              + "\". Principals go in the config super.users");
    }
    superUsers.add(name);
    acls = true;
  }

  public void enforceAcls() {
    acls = true;
  }

  static void checkName(String name) {
    if (Objects.requireNonNull(name, "The name of a user").isBlank()
        || name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException("The name of a user is blank or has a control character");
    }
  }
}
