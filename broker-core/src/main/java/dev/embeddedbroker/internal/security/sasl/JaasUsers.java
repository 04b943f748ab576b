package dev.embeddedbroker.internal.security.sasl;

import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.config.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.common.security.JaasContext;

/** The users that a listener's JAAS line, or the JVM's JAAS file, declares for PLAIN. */
public final class JaasUsers {
  private JaasUsers() {}

  public static Map<String, String> of(ListenerSpec listener, Settings broker) {
    String name = listener.prefix() + "plain.sasl.jaas.config";
    String line = broker.find(name);
    if (line == null && System.getProperty("java.security.auth.login.config") == null) {
      return Map.of();
    }
    JaasContext context;
    try {
      context =
          JaasContext.loadServerContext(
              new ListenerName(listener.name()),
              "PLAIN",
              line == null ? Map.of() : Map.of("plain.sasl.jaas.config", new Password(line)));
    } catch (IllegalArgumentException | KafkaException | SecurityException unusable) {
      if (line == null) {
        // The file may be there for the JVM's clients alone.
        return Map.of();
      }
      // The parser's message can quote a part of a password.
      throw new IllegalArgumentException(
          "Config "
              + name
              + " is not of the form: LoginModule required user_name=\"password\" ...;");
    }
    Map<String, String> passwords = new LinkedHashMap<>();
    for (AppConfigurationEntry entry : context.configurationEntries()) {
      if (entry.getLoginModuleName().equals(KafkaClassNames.PLAIN_LOGIN_MODULE)) {
        entry
            .getOptions()
            .forEach(
                (option, value) -> {
                  if (option.startsWith("user_")) {
                    passwords.put(option.substring("user_".length()), value.toString());
                  }
                });
      } else if (line != null) {
        throw new IllegalArgumentException(
            "Config "
                + name
                + " cannot be honoured: users are read only from Kafka's PlainLoginModule");
      }
    }
    return passwords;
  }
}
