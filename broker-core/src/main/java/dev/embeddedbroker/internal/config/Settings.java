package dev.embeddedbroker.internal.config;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The config values in force for one resource. It is live: read a value each time it is needed. */
public interface Settings {
  @Nullable String find(String name);

  default String getString(String name) {
    return Objects.requireNonNull(find(name), name).trim();
  }

  default int getInt(String name) {
    return Integer.parseInt(getString(name));
  }

  default long getLong(String name) {
    return Long.parseLong(getString(name));
  }

  default double getDouble(String name) {
    return Double.parseDouble(getString(name));
  }

  default boolean getBoolean(String name) {
    return Boolean.parseBoolean(getString(name));
  }

  default List<String> getList(String name) {
    String value = find(name);
    return value == null || value.isBlank()
        ? List.of()
        : Arrays.stream(value.split(",", -1)).map(String::trim).toList();
  }
}
