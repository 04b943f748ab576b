package dev.embeddedbroker.kit.internal.remote;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.jspecify.annotations.Nullable;

/**
 * Empties a cluster that is ours alone, and notices what a test changed beyond topics and groups.
 */
public final class Sweeper {
  private final RemoteCluster cluster;
  private final List<Object> pristine;

  public Sweeper(RemoteCluster cluster) {
    this.cluster = cluster;
    this.pristine = settings();
  }

  /**
   * Deletes every topic and group. Returns false if the cluster would still show the next test
   * something of this one: a member that is still running, a config, a quota or a credential.
   */
  public boolean sweep() {
    try {
      Set<String> groups = cluster.groupIds();
      if (!groups.isEmpty()) {
        cluster.get(cluster.admin().deleteConsumerGroups(groups).all());
      }
      Creations topics = new Creations(cluster);
      cluster.topicNames().forEach(topics::addTopic);
      topics.delete();
      return cluster.groupIds().isEmpty()
          && cluster.topicNames().isEmpty()
          && settings().equals(pristine);
    } catch (RuntimeException | AssertionError cannotBeCleaned) {
      return false;
    }
  }

  private List<Object> settings() {
    Admin admin = cluster.admin();
    Set<ConfigResource> resources = new HashSet<>(otherConfigResources());
    for (Node node : cluster.get(admin.describeCluster().nodes())) {
      resources.add(new ConfigResource(ConfigResource.Type.BROKER, node.idString()));
    }
    Map<List<Object>, @Nullable String> configs = new HashMap<>();
    cluster
        .get(admin.describeConfigs(resources).all())
        .forEach(
            (resource, config) ->
                config.entries().stream()
                    .filter(entry -> entry.source().name().startsWith("DYNAMIC"))
                    .forEach(entry -> configs.put(List.of(resource, entry.name()), entry.value())));
    return List.of(
        configs,
        cluster.get(admin.describeClientQuotas(ClientQuotaFilter.all()).entities()),
        cluster.get(admin.describeUserScramCredentials().users()));
  }

  /** The groups and metrics subscriptions with configs, which Kafka can list from 4.1 on. */
  private List<ConfigResource> otherConfigResources() {
    if (!Renamed.has(cluster.admin(), "listConfigResources")) {
      return List.of();
    }
    try {
      var answer =
          (KafkaFuture<?>)
              Renamed.call(Renamed.call(cluster.admin(), "listConfigResources"), "all");
      return ((Collection<?>) cluster.get(answer))
          .stream()
              .map(ConfigResource.class::cast)
              .filter(
                  resource -> Set.of("GROUP", "CLIENT_METRICS").contains(resource.type().name()))
              .toList();
    } catch (UnsupportedVersionException olderKafka) {
      return List.of();
    }
  }
}
