package dev.embeddedbroker.internal.config;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka says of one config: a line of a table.
 *
 * @param defaultValue null where the table says {@code <none>}
 * @param valid a range such as {@code [1,...]} or {@code [0,...,9]}, choices such as {@code [a,
 *     b]}, or empty for any value
 * @param synonyms the broker configs that supply its value when it is not set, strongest first
 */
public record ConfigKey(
    String name,
    ConfigType type,
    @Nullable String defaultValue,
    String valid,
    Set<Flag> flags,
    List<String> synonyms) {
  public boolean is(Flag flag) {
    return flags.contains(flag);
  }

  /** Written in lower case in the tables. */
  public enum Flag {
    /** Described only if it is set. */
    INTERNAL,
    /** A broker config that a client may alter. */
    DYNAMIC,
    /** Altered for one node at a time, not as the cluster's default. */
    PER_NODE,
    /** Altered only under a listener's prefix. */
    PER_LISTENER,
    NON_EMPTY
  }
}
