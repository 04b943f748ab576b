package dev.embeddedbroker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * {@code -Dsimulation.runs} sets the number of seeds for each kind of group, and {@code
 * -Dsimulation.seed} the first.
 */
class SimulationTest {
  private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
  private static final int RUNS = Integer.getInteger("simulation.runs", 10);

  @Test
  void classicGroup() {
    assertThat(simulate(1)).containsExactly("classic");
  }

  @Test
  void consumerGroup() {
    assertThat(simulate(0)).containsExactly("consumer");
  }

  @Test
  void groupThatMigratesBothWays() {
    assertThat(simulate(0.65)).containsExactlyInAnyOrder("classic", "consumer");
  }

  private static Set<String> simulate(double classicShare) {
    Set<String> groupTypes = new HashSet<>();
    Set<Ledger.Fate> fates = new HashSet<>();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
      Simulation simulation = new Simulation(seed, classicShare);
      try {
        simulation.run();
      } catch (RuntimeException | AssertionError failure) {
        throw new AssertionError(
            "-Dsimulation.seed=" + seed + ": " + failure + "\n" + simulation.trace(), failure);
      }
      groupTypes.addAll(simulation.groupTypes);
      fates.addAll(simulation.ledger.fates.values());
    }
    assertThat(fates).contains(Ledger.Fate.COMMITTED, Ledger.Fate.NOT_COMMITTED);
    return groupTypes;
  }
}
