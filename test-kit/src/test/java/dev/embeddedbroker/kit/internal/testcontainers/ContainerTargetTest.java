package dev.embeddedbroker.kit.internal.testcontainers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import dev.embeddedbroker.kit.SetupException;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

/** What the target decides before it needs a container. */
class ContainerTargetTest {
  private final ContainerTarget target =
      new ContainerTarget(
          Optional.empty(),
          Map.of(),
          Duration.ZERO,
          new Skips("testcontainers", false, TestAbortedException::new),
          () -> false);

  private Throwable opening(int nodes, Map<String, String> config) {
    BrokerBuilder declaration = new BrokerBuilder().nodes(nodes);
    config.forEach(declaration::config);
    return catchThrowable(() -> target.open(declaration, new Tenant("test")));
  }

  @Test
  void missingDockerFailsAndIsNotSkipped() {
    assertThat(opening(1, Map.of()))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("needs Docker");
  }

  @Test
  void whatOneContainerCannotGiveIsSkipped() {
    assertThat(opening(3, Map.of()))
        .isInstanceOf(TestAbortedException.class)
        .hasMessageContaining("3 nodes");
    assertThat(opening(1, Map.of("log.dirs", "data")))
        .isInstanceOf(TestAbortedException.class)
        .hasMessageContaining("log.dirs");
  }
}
