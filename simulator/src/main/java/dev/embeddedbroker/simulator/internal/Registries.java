package dev.embeddedbroker.simulator.internal;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The static maps in which common libraries list their objects until those are closed. Each entry
 * leads to a whole application, so a long search would keep every crashed instance in memory.
 */
final class Registries {
  /** Takes the package of the objects that it lists, and the fields that lead to the map. */
  private record Registry(String ofPackage, String type, List<String> fields) {}

  private static final List<Registry> ALL =
      List.of(
          new Registry(
              "org.hibernate.",
              "org.hibernate.internal.SessionFactoryRegistry",
              List.of("INSTANCE", "sessionFactoryMap")),
          new Registry(
              "org.hibernate.", "org.springframework.data.jpa.util.JpaMetamodel", List.of("CACHE")),
          new Registry(
              "org.springframework.boot.",
              "org.apache.tomcat.InstanceManagerBindings",
              List.of("bindings")));

  private Registries() {}

  static void forget(Object resource) {
    for (Registry registry : ALL) {
      if (resource.getClass().getName().startsWith(registry.ofPackage())) {
        mapOf(registry, resource.getClass().getClassLoader())
            .entrySet()
            .removeIf(entry -> entry.getKey() == resource || entry.getValue() == resource);
      }
    }
  }

  private static Map<?, ?> mapOf(Registry registry, ClassLoader loader) {
    try {
      Class<?> type = Class.forName(registry.type(), true, loader);
      Object holder = null;
      for (String name : registry.fields()) {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        holder = field.get(holder);
      }
      return holder instanceof Map<?, ?> map ? map : new HashMap<>();
    } catch (ReflectiveOperationException notInThisRelease) {
      return new HashMap<>();
    }
  }
}
