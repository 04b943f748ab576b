package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.config.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** One topic. A topic that is deleted and created again is another, with another id. */
public final class ClusterTopic {
  private final String name;
  private final Uuid id;
  private final Settings config;
  private final List<Partition> partitions = new ArrayList<>();

  ClusterTopic(String name, Uuid id, Settings config) {
    this.name = name;
    this.id = id;
    this.config = config;
  }

  public String name() {
    return name;
  }

  public Uuid id() {
    return id;
  }

  public Settings config() {
    return config;
  }

  public boolean isInternal() {
    return InternalTopic.named(name) != null;
  }

  public List<Partition> partitions() {
    return Collections.unmodifiableList(partitions);
  }

  public @Nullable Partition partition(int index) {
    return index >= 0 && index < partitions.size() ? partitions.get(index) : null;
  }

  void add(Partition partition) {
    partitions.add(partition);
  }
}
