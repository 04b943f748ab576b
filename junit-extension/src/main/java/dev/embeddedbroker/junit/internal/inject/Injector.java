package dev.embeddedbroker.junit.internal.inject;

import dev.embeddedbroker.Broker;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.function.Function;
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

  public void injectStaticFields(Class<?> testClass) {
    inject(testClass, null);
  }

  public void injectFields(Object instance) {
    inject(instance.getClass(), instance);
  }

  private void inject(Class<?> type, @Nullable Object instance) {
    for (Field field :
        ReflectionSupport.findFields(
            type,
            each -> Modifier.isStatic(each.getModifiers()) == (instance == null),
            HierarchyTraversalMode.TOP_DOWN)) {
      InjectionPoint point = InjectionPoint.of(field);
      boolean isFinal = Modifier.isFinal(field.getModifiers());
      if (point.request().isPresent() && isFinal) {
        throw new ExtensionConfigurationException(
            point.name() + " has @InjectClient, so it cannot be final");
      }
      // A client field with no annotation is one that the test fills itself.
      if (point.request().isPresent() || (point.isBroker() && point.isOurs() && !isFinal)) {
        try {
          fill(field, instance, point);
        } catch (IllegalAccessException e) {
          throw new ExtensionConfigurationException(point.name() + " cannot be set", e);
        }
      }
    }
  }

  private void fill(Field field, @Nullable Object instance, InjectionPoint point)
      throws IllegalAccessException {
    field.setAccessible(true);
    if (field.get(instance) == null) {
      field.set(instance, valueFor(point));
      // An instance or a class that outlives the broker must be filled again.
      endings.accept(() -> field.set(instance, null));
    }
  }
}
