package dev.embeddedbroker.kit.internal.targets;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.hooks.DeclaredTopic;
import dev.embeddedbroker.kit.internal.remote.Creations;
import dev.embeddedbroker.kit.internal.remote.Polling;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.remote.RemoteCluster;
import dev.embeddedbroker.kit.internal.remote.Skips;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A cluster of the user's own. It may hold anything, so only what a test made is ever deleted. */
public final class ClusterTarget implements Target {
  private final RemoteCluster cluster;
  private final Duration timeout;
  private final List<Claim> claims = new ArrayList<>();

  public ClusterTarget(
      String bootstrapServers, Map<String, String> clientConfig, Duration timeout, Skips skips) {
    this.timeout = timeout;
    Map<String, Object> config = new HashMap<>(clientConfig);
    config.put("bootstrap.servers", bootstrapServers);
    cluster = new RemoteCluster(config, skips);
  }

  @Override
  public Broker open(BuilderHooks declaration, Tenant tenant) {
    RealClusters.check(declaration, cluster.skips());
    cluster.requireReachable();
    RealClusters.require(cluster, declaration);
    Claim claim = claim(declaration, tenant);
    Creations creations = new Creations(cluster);
    return RemoteBroker.open(
        cluster,
        RealClusters.newTopics(declaration),
        declaration.additions(),
        creations,
        timeout,
        () -> {
          try {
            creations.delete();
          } finally {
            release(claim);
          }
        });
  }

  @Override
  public void close() {
    cluster.skips().warnIfNoneRan();
    cluster.close();
  }

  /** Parallel tests that declare the same topic take turns. */
  private synchronized Claim claim(BuilderHooks declaration, Tenant tenant) {
    Claim claim =
        new Claim(tenant, declaration.topics().stream().map(DeclaredTopic::name).toList());
    while (claims.stream().anyMatch(claim::overlaps)
        && claims.stream()
            .noneMatch(held -> !held.topics().isEmpty() && held.tenant().outlasts(tenant))) {
      try {
        wait();
      } catch (InterruptedException e) {
        throw Polling.interrupted(e);
      }
    }
    claims.add(claim);
    return claim;
  }

  private synchronized void release(Claim claim) {
    claims.remove(claim);
    notifyAll();
  }

  private record Claim(Tenant tenant, List<String> topics) {
    boolean overlaps(Claim other) {
      return !Collections.disjoint(topics, other.topics);
    }
  }
}
