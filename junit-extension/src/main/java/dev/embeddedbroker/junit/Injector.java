package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.SetupException;
import dev.embeddedbroker.kit.internal.clients.ClientFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Fills the fields and parameters of one test or class. */
final class Injector {
  private final ExtensionContext context;
  private final Function<String, Broker> brokers;
  private final UnaryOperator<String> placeholders;

  /** A field of an instance, or a static one. Instances are told apart by identity. */
  record Slot(Field field, @Nullable Object instance) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Slot that && field.equals(that.field) && instance == that.instance;
    }

    @Override
    public int hashCode() {
      return field.hashCode() + System.identityHashCode(instance);
    }
  }

  /**
   * @param owner the unique id of the test or class that the value lives as long as
   */
  record Filling(Broker broker, String owner) {}

  /** Takes where the broker comes from, given the name of what asks for it. */
  Injector(
      ExtensionContext context,
      Function<String, Broker> brokers,
      UnaryOperator<String> placeholders) {
    this.context = context;
    this.brokers = brokers;
    this.placeholders = placeholders;
  }

  Object valueFor(InjectionPoint point) {
    if (point.request().isPresent() && !point.isClient()) {
      throw new ExtensionConfigurationException(
          point.name()
              + " has @InjectClient, so its type must be Kafka's Admin, Producer or Consumer, not "
              + point.type().getName());
    }
    Broker broker = brokers.apply(point.name());
    try {
      return point.isBroker()
          ? broker
          : new ClientFactory(
                  broker,
                  point.toRequest(placeholders),
                  closing -> Stores.endWith(context, closing::run))
              .create();
    } catch (SetupException e) {
      throw new ExtensionConfigurationException(e.getMessage(), e.getCause());
    }
  }

  void injectStaticFields() {
    wanted(context.getRequiredTestClass(), Modifier::isStatic)
        .forEach(field -> fill(new Slot(field, null)));
  }

  void injectFields(Object instance) {
    wanted(instance.getClass(), modifiers -> !Modifier.isStatic(modifiers))
        .forEach(field -> fill(new Slot(field, instance)));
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

  /** Leaves a value of the test's own alone, and replaces one of ours whose broker is gone. */
  private void fill(Slot slot) {
    InjectionPoint point = InjectionPoint.of(slot.field);
    Map<Slot, Filling> filled = Stores.filledFields(context);
    if (!filled.containsKey(slot) && read(slot) != null) {
      return;
    }
    Filling wanted = new Filling(brokers.apply(point.name()), context.getUniqueId());
    Filling old = filled.putIfAbsent(slot, wanted);
    if (old == null) {
      // An instance that outlives the broker must be filled again.
      Stores.endWith(
          context,
          () -> {
            write(slot, null);
            filled.remove(slot);
          });
    } else if (old.broker == wanted.broker) {
      return;
    } else if (slot.instance == null && !old.owner.equals(wanted.owner)) {
      throw new ExtensionConfigurationException(
          point.name()
              + " is static, and holds what another running class was given. Make it an instance field.");
    } else {
      filled.put(slot, new Filling(wanted.broker, old.owner));
    }
    write(slot, valueFor(point));
  }

  // JUnit makes the field accessible: a named module opens its tests to JUnit, not to us.
  private static @Nullable Object read(Slot slot) {
    return ReflectionSupport.tryToReadFieldValue(slot.field, slot.instance)
        .getOrThrow(
            e ->
                new ExtensionConfigurationException(
                    InjectionPoint.of(slot.field).name() + " cannot be read", e));
  }

  private static void write(Slot slot, @Nullable Object value) {
    try {
      read(slot);
      slot.field.set(slot.instance, value);
    } catch (IllegalAccessException e) {
      throw new ExtensionConfigurationException(
          InjectionPoint.of(slot.field).name() + " cannot be set", e);
    }
  }
}
