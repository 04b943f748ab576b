package dev.embeddedbroker.registry.internal;

import java.util.HashMap;
import java.util.Map;

/**
 * A value for the whole registry, which a subject can override. The empty name stands for the
 * whole.
 */
final class Setting<T> {
  private final Map<String, T> values = new HashMap<>();
  private final T initial;

  Setting(T initial) {
    this.initial = initial;
  }

  T inForce(String subject) {
    return values.getOrDefault(subject, values.getOrDefault("", initial));
  }

  boolean isSet(String subject) {
    return subject.isEmpty() || values.containsKey(subject);
  }

  void set(String subject, T value) {
    values.put(subject, value);
  }

  Runnable checkpoint() {
    Map<String, T> saved = Map.copyOf(values);
    return () -> {
      values.clear();
      values.putAll(saved);
    };
  }

  void clear(String subject) {
    values.remove(subject);
  }
}
