package dev.embeddedbroker.junit.internal.inject;

import dev.embeddedbroker.Broker;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Fills the fields and parameters of one test or class. */
public final class Injector {
  private final Function<String, Broker> brokers;
  private final java.util.function.Consumer<AutoCloseable> endings;

  /**
   * Takes where the broker comes from, given the name of what asks for it, and where to leave what
   * must be closed when the test or class ends.
   */
  public Injector(
      Function<String, Broker> brokers, java.util.function.Consumer<AutoCloseable> endings) {
    this.brokers = brokers;
    this.endings = endings;
  }

  public Object valueFor(InjectionPoint point) {
    if (point.request().isPresent() && !point.isClient()) {
      throw new ExtensionConfigurationException(
          point.name()
              + " has @InjectClient, so its type must be Kafka's Admin, Producer or Consumer, not "
              + point.type().getName());
    }
    Broker broker = brokers.apply(point.name());
    return point.isBroker() ? broker : new ClientFactory(broker, point, endings).create();
  }

  /** {@code filled} has the static fields that hold something of ours now, with its broker. */
  public void injectStaticFields(Class<?> testClass, Map<Field, Broker> filled) {
    synchronized (filled) {
      for (Field field : wanted(testClass, Modifier::isStatic)) {
        InjectionPoint point = InjectionPoint.of(field);
        Broker other = filled.get(field);
        if (other != null && other != brokers.apply(point.name())) {
          throw new ExtensionConfigurationException(
              point.name()
                  + " is static, and holds what another running class was given. Make it an instance field.");
        }
        if (fill(field, null)) {
          filled.put(field, brokers.apply(point.name()));
          endings.accept(
              () -> {
                synchronized (filled) {
                  field.set(null, null);
                  filled.remove(field);
                }
              });
        }
      }
    }
  }

  public void injectFields(Object instance) {
    for (Field field : wanted(instance.getClass(), modifiers -> !Modifier.isStatic(modifiers))) {
      if (fill(field, instance)) {
        // An instance that outlives the broker must be filled again.
        endings.accept(() -> field.set(instance, null));
      }
    }
  }

  private static List<Field> wanted(Class<?> type, IntPredicate modifiers) {
    return ReflectionSupport.findFields(
        type,
        field -> modifiers.test(field.getModifiers()) && isWanted(field),
        HierarchyTraversalMode.TOP_DOWN);
  }

  private static boolean isWanted(Field field) {
    InjectionPoint point = InjectionPoint.of(field);
    boolean isFinal = Modifier.isFinal(field.getModifiers());
    if (point.request().isPresent() && isFinal) {
      throw new ExtensionConfigurationException(
          point.name() + " has @InjectClient, so it cannot be final");
    }
    // A client field with no annotation is one that the test fills itself.
    return point.request().isPresent() || (point.isBroker() && point.isOurs() && !isFinal);
  }

  /** Returns false for a field that has a value already. */
  private boolean fill(Field field, @Nullable Object instance) {
    InjectionPoint point = InjectionPoint.of(field);
    try {
      // JUnit makes the field accessible: a named module opens its tests to JUnit, not to us.
      if (ReflectionSupport.tryToReadFieldValue(field, instance)
              .getOrThrow(
                  e -> new ExtensionConfigurationException(point.name() + " cannot be read", e))
          != null) {
        return false;
      }
      field.set(instance, valueFor(point));
      return true;
    } catch (IllegalAccessException e) {
      throw new ExtensionConfigurationException(point.name() + " cannot be set", e);
    }
  }
}
