package dev.embeddedbroker.internal.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The broker configs whose default here is not Kafka's. */
public final class Presets {
  private Presets() {}

  /** Internal topics must fit the cluster, or no group or transaction could start. */
  public static Map<String, String> forNodes(int nodes) {
    String replicas = Integer.toString(Math.min(3, nodes));
    String inSync = nodes >= 3 ? "2" : "1";
    return Map.of(
        "offsets.topic.replication.factor", replicas,
        "transaction.state.log.replication.factor", replicas,
        "transaction.state.log.min.isr", inSync,
        "share.coordinator.state.topic.replication.factor", replicas,
        "share.coordinator.state.topic.min.isr", inSync);
  }

  public static Map<String, String> withoutWaiting() {
    Map<String, String> presets = new HashMap<>();
    presets.put("group.initial.rebalance.delay.ms", "0");
    presets.put("group.streams.initial.rebalance.delay.ms", "0");
    presets.put("group.min.session.timeout.ms", "1");
    for (String prefix : List.of("group.consumer.", "group.share.", "group.streams.")) {
      presets.put(prefix + "assignment.interval.ms", "0");
      presets.put(prefix + "min.session.timeout.ms", "1");
      presets.put(prefix + "min.heartbeat.interval.ms", "1");
      presets.put(prefix + "heartbeat.interval.ms", "100");
    }
    return presets;
  }
}
