package dev.embeddedbroker.internal.api.offsets;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;

/**
 * The results of a commit or a deletion of offsets, by topic. Kafka answers a topic that is listed
 * twice with two entries, unless it turns some topic or partition away: then it merges them.
 */
public final class TopicResults<P> {
  private final List<Entry<P>> entries = new ArrayList<>();
  private boolean anyTurnedAway;

  /** A topic as the request names it, and the results of its partitions. */
  public record Entry<P>(String name, Uuid id, List<P> partitions) {}

  /** The topic is turned away if it is unknown or not authorized, or if a partition is unknown. */
  public void add(String name, Uuid id, List<P> partitions, boolean turnedAway) {
    anyTurnedAway |= turnedAway;
    if (turnedAway || !partitions.isEmpty()) {
      entries.add(new Entry<>(name, id, new ArrayList<>(partitions)));
    }
  }

  public <T> List<T> topics(Function<Entry<P>, T> topic) {
    return (anyTurnedAway ? merged() : entries).stream().map(topic).toList();
  }

  private Collection<Entry<P>> merged() {
    Map<List<Object>, Entry<P>> byTopic = new LinkedHashMap<>();
    for (Entry<P> entry : entries) {
      byTopic
          .computeIfAbsent(
              List.of(entry.name, entry.id),
              key -> new Entry<>(entry.name, entry.id, new ArrayList<>()))
          .partitions
          .addAll(entry.partitions);
    }
    return byTopic.values();
  }
}
