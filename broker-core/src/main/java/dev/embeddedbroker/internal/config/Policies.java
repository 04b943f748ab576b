package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs the user's topic and config policies (KIP-108, KIP-133). They implement interfaces of the
 * user's own kafka-clients, not of our relocated copy, so they are called by reflection.
 */
public final class Policies {
  public static final Policies NONE = new Policies(null, null);

  // Shading rewrites each string constant that starts with Kafka's package, so none may.
  private static final String KAFKA = String.join(".", "org", "apache", "kafka", "");
  private static final String CREATE = "create.topic.policy.class.name";
  private static final String ALTER = "alter.config.policy.class.name";

  private final @Nullable Policy create;
  private final @Nullable Policy alter;

  private record Policy(Object instance, Class<?> api, Class<?> request) {
    void validate(Object... arguments) {
      try {
        api.getMethod("validate", request)
            .invoke(instance, request.getConstructors()[0].newInstance(arguments));
      } catch (ReflectiveOperationException e) {
        Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
        for (Class<?> type = cause.getClass(); type != null; type = type.getSuperclass()) {
          if (type.getSimpleName().equals("PolicyViolationException")) {
            throw new Refusal(ErrorCode.POLICY_VIOLATION, cause.getMessage());
          }
        }
        throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
      }
    }
  }

  private Policies(@Nullable Policy create, @Nullable Policy alter) {
    this.create = create;
    this.alter = alter;
  }

  /** Loads and configures them, with the class loader of the calling thread. */
  public static Policies of(Map<String, String> config) {
    return new Policies(
        load(config, CREATE, "CreateTopicPolicy"), load(config, ALTER, "AlterConfigPolicy"));
  }

  /** A topic has either counts or an assignment. */
  @SuppressWarnings("NullAway")
  public void checkCreation(
      String topic, List<List<Integer>> replicas, boolean assigned, Map<String, String> config) {
    if (create != null) {
      Map<Integer, List<Integer>> assignment = new TreeMap<>();
      replicas.forEach(nodes -> assignment.put(assignment.size(), nodes));
      create.validate(
          topic,
          assigned ? null : Integer.valueOf(replicas.size()),
          assigned ? null : Short.valueOf((short) replicas.get(0).size()),
          assigned ? assignment : null,
          config);
    }
  }

  /** Takes the configs that the request changes; a deleted one has the value null. */
  public void checkAlteration(
      byte resourceType, String name, Map<String, @Nullable String> changes) {
    if (alter != null) {
      try {
        ClassLoader loader = alter.api.getClassLoader();
        Class<?> type = Class.forName(KAFKA + "common.config.ConfigResource$Type", true, loader);
        alter.validate(
            type.getEnclosingClass()
                .getConstructor(type, String.class)
                .newInstance(type.getMethod("forId", byte.class).invoke(null, resourceType), name),
            changes);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static @Nullable Policy load(Map<String, String> config, String name, String apiName) {
    String className = config.getOrDefault(name, "").strip();
    if (className.isEmpty()) {
      return null;
    }
    try {
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      Object instance = Class.forName(className, true, loader).getConstructor().newInstance();
      Class<?> api = Class.forName(KAFKA + "server.policy." + apiName, true, loader);
      api.getMethod("configure", Map.class).invoke(api.cast(instance), config);
      return new Policy(
          instance, api, Class.forName(api.getName() + "$RequestMetadata", true, loader));
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new IllegalArgumentException(
          "Config "
              + name
              + " names "
              + className
              + ", which cannot be used as a "
              + apiName
              + ": "
              + Objects.requireNonNullElse(e.getCause(), e),
          e);
    }
  }
}
