package dev.embeddedbroker;

/** The ways in which a client can log in. Later releases may add to them. */
public enum SaslMechanism {
  /** The name and password of a declared user, sent as they are. */
  PLAIN("PLAIN"),
  /**
   * A name and a password, or a delegation token, proved with SHA-256.
   *
   * <p>Users are declared, or come from {@code Admin.alterUserScramCredentials}. Delegation tokens
   * need the broker config {@code delegation.token.secret.key}.
   */
  SCRAM_SHA_256("SCRAM-SHA-256"),
  /** As {@link #SCRAM_SHA_256}, proved with SHA-512. */
  SCRAM_SHA_512("SCRAM-SHA-512"),
  /**
   * Any JSON Web Token with a subject and an {@code exp} in the future. Its signature is checked
   * only if the broker has a key set.
   *
   * <p>Kafka's login module needs {@code jackson-databind}. Without that, {@link
   * Broker#clientConfig()} names a module from this library.
   */
  OAUTHBEARER("OAUTHBEARER");

  private final String mechanismName;

  SaslMechanism(String mechanismName) {
    this.mechanismName = mechanismName;
  }

  /** Returns the value for a client's {@code sasl.mechanism}. */
  public String mechanismName() {
    return mechanismName;
  }
}
