package dev.embeddedbroker.kit.internal.targets;

import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.kit.internal.remote.RemoteCluster;
import dev.embeddedbroker.kit.internal.remote.Skips;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;

/** What the targets of real Kafka share. */
public final class RealClusters {
  private RealClusters() {}

  /** Fails a mistaken declaration as the embedded target would, so it is not taken for a skip. */
  public static void check(BuilderHooks declaration, Skips skips) {
    declaration.check();
    Optional<String> need = declaration.embeddedOnly();
    if (need.isPresent()) {
      throw skips.embeddedOnly(need.get());
    }
  }

  /** Skips the test unless the cluster has enough nodes, and each of them the declared configs. */
  public static void require(RemoteCluster cluster, BuilderHooks declaration) {
    if (declaration.nodes() == 1 && declaration.config().isEmpty()) {
      return;
    }
    Collection<Node> nodes = cluster.get(cluster.admin().describeCluster().nodes());
    if (nodes.size() < declaration.nodes()) {
      throw cluster.skips().cannotGive(declaration.nodes() + " nodes", "it has " + nodes.size());
    }
    if (declaration.config().isEmpty()) {
      return;
    }
    List<ConfigResource> resources =
        nodes.stream()
            .map(node -> new ConfigResource(ConfigResource.Type.BROKER, node.idString()))
            .toList();
    Collection<org.apache.kafka.clients.admin.Config> configs;
    try {
      configs = cluster.get(cluster.admin().describeConfigs(resources).all()).values();
    } catch (AuthorizationException e) {
      throw cluster
          .skips()
          .cannotGive(
              declaration.config().keySet().toString(),
              "it does not let this user read its configs");
    }
    for (var config : configs) {
      new TreeMap<>(declaration.config())
          .forEach(
              (name, wanted) -> {
                ConfigEntry entry = config.get(name);
                String actual = entry == null ? null : entry.value();
                if (actual == null) {
                  throw cluster.skips().cannotGive(name, "it shows no value for that config");
                }
                if (!same(wanted, actual)) {
                  throw cluster.skips().cannotGive(name + "=" + wanted, "it has " + actual);
                }
              });
    }
  }

  public static List<NewTopic> newTopics(BuilderHooks declaration) {
    return declaration.topics().stream()
        .map(
            topic ->
                new NewTopic(topic.name(), Optional.of(topic.partitions()), Optional.empty())
                    .configs(topic.config()))
        .toList();
  }

  private static boolean same(String wanted, String actual) {
    try {
      return new java.math.BigDecimal(wanted).compareTo(new java.math.BigDecimal(actual)) == 0;
    } catch (NumberFormatException notNumbers) {
      return wanted.replace(" ", "").equalsIgnoreCase(actual.replace(" ", ""));
    }
  }
}
