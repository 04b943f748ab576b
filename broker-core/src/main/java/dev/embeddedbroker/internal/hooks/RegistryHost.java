package dev.embeddedbroker.internal.hooks;

import dev.embeddedbroker.SchemaRegistry;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a broker needs of the module {@code schema-registry}. */
public interface RegistryHost extends SchemaRegistry, AutoCloseable {
  String URL_CONFIG = "schema.registry.url";

  // A serializer may put into these headers what it would else put before the key or the value.
  String KEY_ID_HEADER = "__key_schema_id";
  String VALUE_ID_HEADER = "__value_schema_id";

  /** The text of a key or value in the registry's wire format, if a known schema decodes it. */
  Optional<String> decode(ByteBuffer bytes);

  /** The id of the known schema whose id or GUID the bytes begin with. */
  Optional<Integer> idIn(ByteBuffer bytes);

  /** Tells the registry where to ask for the id of its Kafka cluster. */
  void setClusterId(Supplier<String> source);

  /** Describes each fault that never hit, and forgets it. */
  List<String> takeMissedFaults();

  void removeFaults();

  /**
   * Returns an action that puts the subjects and their settings back as they are now. Ids stay
   * valid, because clients cache them. Checkpoints may nest.
   */
  Runnable checkpoint();

  /**
   * A client wrote with an id that it had cached, and so did not register its schema again. If a
   * checkpoint took that schema out of the subject, this registers it on the client's behalf.
   *
   * @return why the registry would have refused the client
   */
  Optional<String> reuse(String subject, int id);

  /** The subjects that {@link #reuse} may add to. */
  List<String> formerSubjects();

  @Override
  void close();

  static RegistryHost start(InetSocketAddress address, Duration timeout) {
    try {
      return (RegistryHost)
          Class.forName("dev.embeddedbroker.registry.internal.RegistryServer")
              .getConstructor(InetSocketAddress.class, Duration.class)
              .newInstance(address, timeout);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "The schema registry is a module of its own. Add the test dependency dev.embeddedbroker:schema-registry:"
              + Objects.toString(
                  RegistryHost.class.getPackage().getImplementationVersion(),
                  "<the version of broker-core>"),
          e);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  static SchemaRegistry require(@Nullable RegistryHost registry) {
    if (registry == null) {
      throw new IllegalStateException(
          "This broker has no schema registry. Declare schemaRegistry = true, or call schemaRegistry() on its builder");
    }
    return registry;
  }

  static Map<String, Object> addTo(
      Map<String, Object> clientConfig, @Nullable RegistryHost registry) {
    if (registry == null) {
      return clientConfig;
    }
    Map<String, Object> config = new HashMap<>(clientConfig);
    config.put(URL_CONFIG, registry.url());
    return Map.copyOf(config);
  }
}
