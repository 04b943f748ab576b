package dev.embeddedbroker.internal.security.oauth;

import dev.embeddedbroker.internal.security.credentials.Secrets;
import dev.embeddedbroker.internal.security.sasl.KafkaClassNames;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import javax.security.auth.Subject;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.login.LoginException;
import javax.security.auth.spi.LoginModule;
import org.jspecify.annotations.Nullable;

/**
 * Runs in the user's client, and gives it an unsigned token where Kafka's own module cannot, for
 * want of Jackson. It knows the client's classes by name only, as our own are relocated.
 */
public final class BearerLoginModule implements LoginModule {
  private static final long LIFETIME_MILLIS = 3_600_000;

  private Subject subject = new Subject();
  private String user = "";
  private String secret = "";
  private @Nullable Object token;

  /** Kafka's own module makes its tokens with Jackson, which kafka-clients does not bring along. */
  public static String nameForClients() {
    String jackson =
        String.join("/", "com", "fasterxml", "jackson", "databind", "ObjectMapper.class");
    return KafkaClassNames.clientLoader().getResource(jackson) != null
        ? KafkaClassNames.BEARER_LOGIN_MODULE
        : BearerLoginModule.class.getName();
  }

  @Override
  public void initialize(
      Subject client, CallbackHandler callbacks, Map<String, ?> shared, Map<String, ?> options) {
    subject = client;
    user = String.valueOf(options.get("unsecuredLoginStringClaim_sub"));
    secret = String.valueOf(options.get("unsecuredLoginStringClaim_" + BearerExchange.OWN_CLAIM));
  }

  @Override
  public boolean login() throws LoginException {
    ClassLoader loader = KafkaClassNames.clientLoader();
    long now = System.currentTimeMillis();
    try {
      // Loading it is how a client gets its OAUTHBEARER implementation.
      Class.forName(KafkaClassNames.BEARER_LOGIN_MODULE, true, loader);
      Class<?> type = Class.forName(KafkaClassNames.BEARER_TOKEN, false, loader);
      token =
          Proxy.newProxyInstance(
              loader,
              new Class<?>[] {type},
              (self, method, arguments) -> answer(self, method, arguments, now));
      return true;
    } catch (ClassNotFoundException e) {
      throw (LoginException)
          new LoginException("kafka-clients is not on the class path").initCause(e);
    }
  }

  @Override
  public boolean commit() {
    return token != null && subject.getPrivateCredentials().add(token);
  }

  @Override
  public boolean abort() {
    return logout();
  }

  @Override
  public boolean logout() {
    return token != null && subject.getPrivateCredentials().remove(token);
  }

  @SuppressWarnings("ReferenceEquality")
  private Object answer(Object self, Method method, Object[] arguments, long issuedAt) {
    return switch (method.getName()) {
      case "value" -> unsignedToken(issuedAt + LIFETIME_MILLIS);
      case "scope" -> Set.of();
      case "lifetimeMs" -> issuedAt + LIFETIME_MILLIS;
      case "startTimeMs" -> issuedAt;
      case "principalName" -> user;
      case "equals" -> self == arguments[0];
      case "hashCode" -> System.identityHashCode(self);
      case "toString" -> "Token of " + user;
      default -> throw new UnsupportedOperationException(method.getName());
    };
  }

  private String unsignedToken(long expiresAt) {
    String name = user.replace("\\", "\\\\").replace("\"", "\\\"");
    return part("{\"alg\":\"none\"}")
        + "."
        + part(
            "{\"sub\":\""
                + name
                + "\",\""
                + BearerExchange.OWN_CLAIM
                + "\":\""
                + secret
                + "\",\"exp\":"
                + (expiresAt / 1000)
                + "}")
        + ".";
  }

  private static String part(String json) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(Secrets.utf8(json));
  }
}
