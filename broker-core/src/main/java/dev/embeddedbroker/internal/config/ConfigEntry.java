package dev.embeddedbroker.internal.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One config as a client sees it. Sensitive values are null.
 *
 * @param synonyms every place that gives it a value, strongest first
 */
public record ConfigEntry(
    String name,
    @Nullable String value,
    ConfigType type,
    ConfigSource source,
    boolean readOnly,
    List<Synonym> synonyms) {
  /** A value that one source gives under one name. */
  public record Synonym(String name, @Nullable String value, ConfigSource source) {}
}
