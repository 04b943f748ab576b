package dev.embeddedbroker.internal.hooks;

import dev.embeddedbroker.internal.shared.fixture.Fixture;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a declaration asks for beside Kafka, on any target.
 *
 * @param registry where the schema registry listens; null for none
 * @param kafkaDefaults whether clients keep their own timers
 */
public record Additions(
    List<Map.Entry<String, Fixture>> fixtures,
    @Nullable InetSocketAddress registry,
    boolean kafkaDefaults) {
  public @Nullable RegistryHost startRegistry(Duration timeout) {
    return registry == null ? null : RegistryHost.start(registry, timeout);
  }
}
