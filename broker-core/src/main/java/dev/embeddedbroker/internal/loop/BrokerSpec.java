package dev.embeddedbroker.internal.loop;

import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.config.Policies;
import dev.embeddedbroker.internal.config.Release;
import dev.embeddedbroker.internal.hooks.DeclaredTopic;
import dev.embeddedbroker.internal.security.SecuritySpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a builder has collected.
 *
 * @param listeners the first is the one that {@code bootstrapServers()} names
 * @param security null for a broker that has none
 * @param timeout how long a wait lasts that is given no time-out
 */
public record BrokerSpec(
    List<DeclaredTopic> topics,
    Map<String, String> config,
    Map<Integer, Map<String, String>> nodeConfig,
    int nodes,
    List<ListenerSpec> listeners,
    boolean kafkaDefaults,
    @Nullable SecuritySpec security,
    Policies policies,
    Duration timeout,
    Release release,
    long seed) {}
