package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.internal.shared.text.ClassPathFiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The configs of one kind of resource, read from tables beside this class when first needed. */
public final class Catalog {
  private final Map<String, ConfigKey> keys = new LinkedHashMap<>();

  private Catalog() {}

  /** Kafka's broker configs, and our own. */
  public static Catalog broker() {
    return BrokerTable.CATALOG;
  }

  public static Catalog topic() {
    return TopicTable.CATALOG;
  }

  public static Catalog group() {
    return GroupTable.CATALOG;
  }

  static Catalog clientMetrics() {
    return ClientMetricsTable.CATALOG;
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

  private Catalog with(String table, ConfigKey.Flag... flagsOfAll) {
    for (String[] cells : rows(table)) {
      add(cells, flagsOfAll);
    }
    return this;
  }

  /** The cells of each line of a table beside this class. */
  static List<String[]> rows(String table) {
    List<String[]> rows = new ArrayList<>();
    for (String line : ClassPathFiles.text(Catalog.class, table).replace("\r", "").split("\n")) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        rows.add(line.split("\t"));
      }
    }
    return rows;
  }

  private void add(String[] cells, ConfigKey.Flag... flagsOfAll) {
    Set<ConfigKey.Flag> flags = new HashSet<>(Arrays.asList(flagsOfAll));
    for (String flag : items(cell(cells, 4))) {
      flags.add(ConfigKey.Flag.valueOf(flag.toUpperCase(Locale.ROOT)));
    }
    String defaultValue = cell(cells, 2);
    keys.put(
        cells[0],
        new ConfigKey(
            cells[0],
            ConfigType.valueOf(cells[1]),
            defaultValue.equals("<none>") ? null : defaultValue,
            cell(cells, 3),
            Set.copyOf(flags),
            items(cell(cells, 5))));
  }

  private static String cell(String[] cells, int index) {
    return index < cells.length ? cells[index] : "";
  }

  private static List<String> items(String cell) {
    return cell.isEmpty() ? List.of() : List.of(cell.split(","));
  }

  private static final class BrokerTable {
    static final Catalog CATALOG =
        new Catalog().with("broker.tsv").with("embedded.tsv", ConfigKey.Flag.INTERNAL);
  }

  private static final class TopicTable {
    static final Catalog CATALOG = new Catalog().with("topic.tsv");
  }

  private static final class GroupTable {
    static final Catalog CATALOG = new Catalog().with("group.tsv");
  }

  private static final class ClientMetricsTable {
    static final Catalog CATALOG = new Catalog().with("client-metrics.tsv");
  }
}
