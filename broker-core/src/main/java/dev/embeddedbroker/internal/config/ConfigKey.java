package dev.embeddedbroker.internal.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka says of one config.
 *
 * @param valid the values allowed, in the notation of Kafka's documentation; empty for any
 * @param synonyms the broker configs that supply its value when it is not set, strongest first
 */
public record ConfigKey(
    String name,
    ConfigType type,
    @Nullable String defaultValue,
    String valid,
    boolean internal,
    List<String> synonyms) {}
