package dev.embeddedbroker;

/** The ways in which a client can log in. Later releases may add to them. */
public enum SaslMechanism {
  /** A name and a password, sent as they are. */
  PLAIN("PLAIN"),
  /** A name and a password, or a delegation token, proved with SHA-256. */
  SCRAM_SHA_256("SCRAM-SHA-256"),
  /** A name and a password, or a delegation token, proved with SHA-512. */
  SCRAM_SHA_512("SCRAM-SHA-512"),
  /** A JSON Web Token. Its claims are checked, and its signature is not. */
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
