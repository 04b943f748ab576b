package dev.embeddedbroker.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StressTest {
  private static final String SEED = System.getProperty("stress.seed", "1");

  @TempDir Path folder;

  @Test
  void timeNeverJumpsWhileWorkIsOnItsWay() throws Exception {
    assertThat(
            SimulatedJvm.run(
                folder, "-ea", Stress.class, SEED, System.getProperty("stress.rounds", "5000")))
        .isEqualTo("no wrong jump");
  }

  @ParameterizedTest
  @ValueSource(strings = {"HAND_OVER", "WAKE_UPS", "SOCKETS", "MONITORS"})
  void itDoesWithoutASafeguard(String safeguard) throws Exception {
    assertThat(
            SimulatedJvm.run(
                folder,
                "-Dembeddedbroker.internal.withoutSafeguard=" + safeguard,
                Stress.class,
                SEED,
                "1000000"))
        .startsWith("a wrong jump in round");
  }
}
