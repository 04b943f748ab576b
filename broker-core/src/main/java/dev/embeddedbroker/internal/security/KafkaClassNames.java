package dev.embeddedbroker.internal.security;

/** Names of classes in the user's Kafka, not in the relocated copy that is in our jar. */
final class KafkaClassNames {
  // Shading rewrites each string constant that starts with Kafka's package, so none may.
  private static final String KAFKA = String.join(".", "org", "apache", "kafka");

  static final String AUTHORIZER = KAFKA + ".metadata.authorizer.StandardAuthorizer";
  static final String ZOOKEEPER_AUTHORIZER = "kafka.security.authorizer.AclAuthorizer";
  static final String PLAIN_LOGIN_MODULE = KAFKA + ".common.security.plain.PlainLoginModule";
  static final String SCRAM_LOGIN_MODULE = KAFKA + ".common.security.scram.ScramLoginModule";
  static final String BEARER_LOGIN_MODULE =
      KAFKA + ".common.security.oauthbearer.OAuthBearerLoginModule";
  static final String BEARER_TOKEN = KAFKA + ".common.security.oauthbearer.OAuthBearerToken";

  private KafkaClassNames() {}

  /** Kafka's own module makes its tokens with Jackson, which kafka-clients does not bring along. */
  static String bearerLoginModule() {
    String jackson =
        String.join("/", "com", "fasterxml", "jackson", "databind", "ObjectMapper.class");
    return clientLoader().getResource(jackson) != null
        ? BEARER_LOGIN_MODULE
        : BearerLoginModule.class.getName();
  }

  /** The loader in which a client that is made on this thread looks up classes. */
  static ClassLoader clientLoader() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    return context != null ? context : KafkaClassNames.class.getClassLoader();
  }
}
