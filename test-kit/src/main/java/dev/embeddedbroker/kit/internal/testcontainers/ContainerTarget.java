package dev.embeddedbroker.kit.internal.testcontainers;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.kit.SetupException;
import dev.embeddedbroker.kit.internal.remote.Creations;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.remote.RemoteCluster;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.targets.RealClusters;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.testcontainers.DockerClientFactory;

/** Real Kafka in Docker: a container for each distinct config, cleaned between tests. */
public final class ContainerTarget implements Target {
  private static final String DEFAULT_IMAGE = "apache/kafka:4.4.0";

  /** The configs that say how a container is reached, which Testcontainers must decide. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "(advertised\\.)?listeners|(listener|sasl|ssl|security|controller\\.quorum)\\..*|(inter\\.broker|controller)\\.listener\\.names?"
              + "|(node|broker)\\.id|process\\.roles|log\\.dirs?|authorizer\\.class\\.name");

  private final String image;
  private final Map<String, String> baseConfig;
  private final Duration timeout;
  private final Skips skips;
  private final BooleanSupplier hasDocker;
  private final Map<Map<String, String>, IllegalStateException> failedStarts =
      new ConcurrentHashMap<>();
  private final Pool<Map<String, String>, RunningContainer> pool = new Pool<>(this::start);

  public ContainerTarget(
      Optional<String> image, Map<String, String> baseConfig, Duration timeout, Skips skips) {
    this(
        image,
        baseConfig,
        timeout,
        skips,
        () -> DockerClientFactory.instance().isDockerAvailable());
  }

  ContainerTarget(
      Optional<String> image,
      Map<String, String> baseConfig,
      Duration timeout,
      Skips skips,
      BooleanSupplier hasDocker) {
    this.timeout = timeout;
    this.hasDocker = hasDocker;
    this.image = image.orElse(DEFAULT_IMAGE);
    this.baseConfig = baseConfig;
    this.skips = skips;
  }

  @Override
  public Broker open(BuilderHooks declaration, Tenant tenant) {
    RealClusters.check(declaration, skips);
    if (declaration.nodes() > 1) {
      throw skips.cannotGive(declaration.nodes() + " nodes", "a container has one");
    }
    RunningContainer container = pool.take(configFor(declaration), tenant);
    RemoteCluster cluster = container.cluster();
    try {
      // Kafka ignores a config that it does not know, and so an older image may.
      RealClusters.require(cluster, declaration);
    } catch (RuntimeException e) {
      pool.giveBack(container);
      throw e;
    }
    return RemoteBroker.open(
        cluster,
        RealClusters.newTopics(declaration),
        declaration.additions(),
        new Creations(cluster),
        timeout,
        () -> {
          if (container.clean()) {
            pool.giveBack(container);
          } else {
            pool.discard(container);
          }
        });
  }

  @Override
  public void close() {
    skips.warnIfNoneRan();
    pool.close();
  }

  private Map<String, String> configFor(BuilderHooks declaration) {
    for (String name : new TreeSet<>(declaration.config().keySet())) {
      if (RESERVED.matcher(name).matches()) {
        throw skips.cannotGive(name, "a container's listeners, security and identity are fixed");
      }
    }
    Map<String, String> config = new HashMap<>(baseConfig);
    config.putAll(declaration.config());
    return declaration.withPresets(config);
  }

  private RunningContainer start(Map<String, String> config) {
    if (!hasDocker.getAsBoolean()) {
      throw new SetupException(
          "embeddedbroker.target is testcontainers, which needs Docker, but Testcontainers found no running Docker engine."
              + " Start one or set DOCKER_HOST; the log of org.testcontainers says what it tried.");
    }
    // A start can take minutes to fail, and would for each test again.
    IllegalStateException earlier = failedStarts.get(config);
    if (earlier != null) {
      throw new IllegalStateException(earlier.getMessage(), earlier.getCause());
    }
    try {
      return RunningContainer.start(image, config, skips);
    } catch (IllegalStateException e) {
      failedStarts.put(config, e);
      throw e;
    }
  }
}
