package dev.embeddedbroker.kit.internal.clients;

import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Picks a client's serializers: one named by class, or by config, or Kafka's own for the type. */
final class SerdeChoice {
  private final ClientRequest request;
  private final Map<String, String> ownConfig;

  SerdeChoice(ClientRequest request, Map<String, String> ownConfig) {
    this.request = request;
    this.ownConfig = ownConfig;
  }

  /** Null leaves it to the client, which reads it from its config. */
  @Nullable Serializer<?> serializer(Part part, Map<String, Object> config) {
    Serializer<?> serializer = choose(part, Serializer.class, Serde::serializer);
    if (serializer != null) {
      serializer.configure(config, part == Part.KEY);
    }
    return serializer;
  }

  @Nullable Deserializer<?> deserializer(Part part, Map<String, Object> config) {
    Deserializer<?> deserializer = choose(part, Deserializer.class, Serde::deserializer);
    if (deserializer != null) {
      deserializer.configure(config, part == Part.KEY);
    }
    return deserializer;
  }

  private <T> @Nullable T choose(Part part, Class<T> role, Function<Serde<?>, T> half) {
    Class<?> named = part == Part.KEY ? request.keySerde() : request.valueSerde();
    if (role.isAssignableFrom(named)) {
      return role.cast(instantiate(named));
    }
    if (Serde.class.isAssignableFrom(named)) {
      return half.apply((Serde<?>) instantiate(named));
    }
    if (named != void.class) {
      throw new IllegalArgumentException(
          named.getName() + " is neither a " + role.getSimpleName() + " nor a Serde");
    }
    String configName = (part + "." + role.getSimpleName()).toLowerCase(Locale.ROOT);
    return ownConfig.containsKey(configName) ? null : half.apply(builtIn(part, role));
  }

  private Serde<?> builtIn(Part part, Class<?> role) {
    if (request.typeArguments().isEmpty()) {
      throw new IllegalArgumentException(
          "Give it type arguments, as in " + request.type().getSimpleName() + "<String, String>");
    }
    Type type = request.typeArguments().get(part.ordinal());
    if (type == Void.class) {
      return Serdes.Void();
    }
    try {
      Class<?> raw = type instanceof Class<?> plain ? plain : Object.class;
      return Serdes.serdeFrom(raw);
    } catch (IllegalArgumentException unknown) {
      throw new IllegalArgumentException(
          "Kafka has no "
              + role.getSimpleName()
              + " for "
              + type.getTypeName()
              + ". Name one with @InjectClient("
              + part.name().toLowerCase(Locale.ROOT)
              + "Serde = ...), or in the client's config");
    }
  }

  private static Object instantiate(Class<?> type) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.trySetAccessible();
      return constructor.newInstance();
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(
          type.getName() + " needs a constructor without parameters");
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          type.getName() + " cannot be created", e.getCause() == null ? e : e.getCause());
    }
  }

  /** In the order of a client's type arguments. */
  enum Part {
    KEY,
    VALUE
  }
}
