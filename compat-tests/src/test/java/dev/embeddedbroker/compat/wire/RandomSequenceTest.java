package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * Random sequences of requests get the same answers from both brokers. A difference is shrunk to a
 * short script. {@code -Dcompat.sequences=1000 -Dcompat.seed=7} runs more, and other ones.
 */
@AddLifecycleHook(RandomSequenceTest.Budget.class)
class RandomSequenceTest {
  // jqwik's own shrinker takes thousands of runs, and each costs a topic on Kafka.
  @Property(
      shrinking = ShrinkingMode.OFF,
      edgeCases = EdgeCasesMode.NONE,
      afterFailure = AfterFailureMode.RANDOM_SEED)
  void brokersAgree(@ForAll("scripts") List<Move> script) {
    Comparison.Mismatch mismatch = play(script).orElse(null);
    if (mismatch == null) {
      return;
    }
    List<Move> shortest = script;
    for (int cut = script.size() / 2; cut > 0; cut /= 2) {
      for (int end = shortest.size(); end > 0; end -= cut) {
        List<Move> shorter = new ArrayList<>(shortest);
        shorter.subList(Math.max(0, end - cut), end).clear();
        Optional<Comparison.Mismatch> still = play(shorter);
        if (still.isPresent()) {
          shortest = shorter;
          mismatch = still.get();
        }
      }
    }
    String lines = shortest.stream().map(move -> "  " + move + "\n").collect(Collectors.joining());
    throw new AssertionError(
        "After\n" + lines + "the brokers differ:\n" + mismatch.summary() + mismatch.detail(),
        mismatch.cause());
  }

  private static Optional<Comparison.Mismatch> play(List<Move> script) {
    // No move sends ApiVersions, so each request goes at the version that its move names.
    return Comparison.on(Brokers.class)
        .run(
            Api.API_VERSIONS,
            0,
            wire -> {
              Playground playground = new Playground(wire);
              script.forEach(move -> move.action().accept(playground));
              playground.compareFinalState();
            })
        .mismatch();
  }

  @Provide
  Arbitrary<List<Move>> scripts() {
    return Moves.any()
        .list()
        .ofMinSize(1)
        .ofMaxSize(150)
        .withSizeDistribution(RandomDistribution.uniform());
  }

  /** The build's sequences are always the same, so that it cannot fail by chance. */
  static final class Budget implements AroundPropertyHook {
    @Override
    public PropagationMode propagateTo() {
      return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public PropertyExecutionResult aroundProperty(
        PropertyLifecycleContext context, PropertyExecutor property) throws Throwable {
      context.attributes().setTries(Integer.getInteger("compat.sequences", 20));
      context.attributes().setSeed(System.getProperty("compat.seed", "1"));
      return property.execute();
    }
  }
}
