package dev.embeddedbroker.junit.internal.targets;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.internal.remote.Skips;
import java.util.Locale;

/** Where brokers come from. It needs no test framework: whoever chooses one closes it. */
public interface Target extends AutoCloseable {
  /**
   * Returns a broker as declared, which the caller closes.
   *
   * @throws IllegalArgumentException if the declaration is not valid
   * @throws org.opentest4j.TestAbortedException if this target cannot give what is declared
   */
  Broker open(Declaration declaration, Tenant tenant);

  @Override
  default void close() {}

  static Target chosenBy(TargetSettings settings) {
    String name = settings.target();
    Skips skips = new Skips(name, settings.strict());
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "embedded" -> (declaration, tenant) -> declaration.toBuilder().start();
      default -> new ClusterTarget(settings.bootstrapServers(), settings.clientConfig(), skips);
    };
  }
}
