package dev.embeddedbroker.internal.hooks;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A builder that can be read back, so that a real target can give what it declares. */
public interface BuilderHooks extends Broker.Builder {
  static BuilderHooks create() {
    return of(Broker.builder());
  }

  static BuilderHooks of(Broker.Builder builder) {
    return (BuilderHooks) builder;
  }

  @Override
  BuilderHooks config(String name, Object value);

  /** Takes entries of the form {@code node:name=value}, as annotations and flags give them. */
  BuilderHooks nodeConfig(String... entries);

  BuilderHooks schemaRegistry(InetSocketAddress address);

  /** For the test kit, whose frameworks have settings of their own. */
  BuilderHooks timeout(Duration ofWaits);

  /**
   * For the stand-alone broker, which may serve other machines. An empty host leaves it to the
   * configs.
   */
  BuilderHooks host(String bound, String advertised);

  /** Throws what {@link #start()} would for a mistake, and binds no port. */
  void check();

  List<DeclaredTopic> topics();

  Map<String, String> config();

  int nodes();

  Additions additions();

  /** For an owner that loads them itself. */
  List<Map.Entry<String, Fixture>> takeFixtures();

  /** Names what only the embedded broker can give, if any of that is declared. */
  Optional<String> embeddedOnly();

  /** The configs with which one real node acts as this broker would: these, and our presets. */
  Map<String, String> withPresets(Map<String, String> declared);
}
