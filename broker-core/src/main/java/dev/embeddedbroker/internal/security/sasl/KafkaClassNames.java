package dev.embeddedbroker.internal.security.sasl;

/** Names of classes in the user's Kafka, not in the relocated copy that is in our jar. */
public final class KafkaClassNames {
  // Shading rewrites each string constant that starts with Kafka's package, so none may.
  private static final String KAFKA = String.join(".", "org", "apache", "kafka");

  public static final String AUTHORIZER = KAFKA + ".metadata.authorizer.StandardAuthorizer";
  public static final String ZOOKEEPER_AUTHORIZER = "kafka.security.authorizer.AclAuthorizer";
  public static final String PLAIN_LOGIN_MODULE = KAFKA + ".common.security.plain.PlainLoginModule";
  public static final String SCRAM_LOGIN_MODULE = KAFKA + ".common.security.scram.ScramLoginModule";
  public static final String BEARER_LOGIN_MODULE =
      KAFKA + ".common.security.oauthbearer.OAuthBearerLoginModule";
  public static final String BEARER_TOKEN = KAFKA + ".common.security.oauthbearer.OAuthBearerToken";

  private KafkaClassNames() {}

  /** The loader in which a client that is made on this thread looks up classes. */
  public static ClassLoader clientLoader() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    return context != null ? context : KafkaClassNames.class.getClassLoader();
  }
}
