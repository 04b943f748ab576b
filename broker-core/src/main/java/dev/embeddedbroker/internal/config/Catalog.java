package dev.embeddedbroker.internal.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The configs of one kind of resource, read from a table beside this class when first needed. */
public final class Catalog {
  private final Map<String, ConfigKey> keys = new LinkedHashMap<>();

  private Catalog(String... tables) {
    for (String table : tables) {
      for (String line : read(table).split("\n")) {
        if (!line.startsWith("#")) {
          add(Arrays.copyOf(line.split("\t"), 6));
        }
      }
    }
  }

  /** Kafka's broker configs, and our own limits. */
  public static Catalog broker() {
    return BrokerTable.CATALOG;
  }

  public static Catalog topic() {
    return TopicTable.CATALOG;
  }

  public static Catalog group() {
    return GroupTable.CATALOG;
  }

  public @Nullable ConfigKey find(String name) {
    return keys.get(name);
  }

  public ConfigKey get(String name) {
    return Objects.requireNonNull(keys.get(name), name);
  }

  public Collection<ConfigKey> keys() {
    return Collections.unmodifiableCollection(keys.values());
  }

  private void add(String[] cells) {
    String defaultValue = Objects.requireNonNullElse(cells[2], "");
    keys.put(
        cells[0],
        new ConfigKey(
            cells[0],
            ConfigType.valueOf(cells[1]),
            defaultValue.equals("<none>") ? null : defaultValue,
            Objects.requireNonNullElse(cells[3], ""),
            "internal".equals(cells[4]),
            cells[5] == null ? List.of() : List.of(cells[5].split(","))));
  }

  private static String read(String table) {
    try (InputStream in = Objects.requireNonNull(Catalog.class.getResourceAsStream(table), table)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class BrokerTable {
    static final Catalog CATALOG = new Catalog("broker.tsv");
  }

  private static final class TopicTable {
    static final Catalog CATALOG = new Catalog("topic.tsv");
  }

  private static final class GroupTable {
    static final Catalog CATALOG = new Catalog("group.tsv");
  }
}
