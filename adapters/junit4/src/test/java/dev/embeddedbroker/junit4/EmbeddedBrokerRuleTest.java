package dev.embeddedbroker.junit4;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import org.junit.Assume;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.jupiter.api.Test;
import org.junit.rules.ExpectedException;
import org.junit.rules.RuleChain;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;

class EmbeddedBrokerRuleTest {
  @Test
  void expectedExceptionDoesNotSwallowAFaultThatNeverHit() {
    assertThat(failure(Expecting.class, "misses")).hasStackTraceContaining("never hit");
    assertThat(failure(Expecting.class, "missesAndAsserts")).hasStackTraceContaining("never hit");
    assertThat(run(Expecting.class, "throwsOnly").getFailures()).isEmpty();
  }

  @Test
  void failedAssumptionStaysASkip() {
    Result result = run(Plain.class, "assumes");
    assertThat(result.getFailures()).isEmpty();
    assertThat(result.getAssumptionFailureCount()).isOne();
  }

  @Test
  void ownFailureComesFirst() {
    assertThat(failure(Plain.class, "fails"))
        .hasMessage("its own")
        .hasStackTraceContaining("never hit");
  }

  @Test
  void sharedBrokerIsEmptiedAndForgetsEachTestsConditions() {
    Result result = JUnitCore.runClasses(Shared.class);
    assertThat(result.getFailures()).isEmpty();
    assertThat(result.getRunCount()).isEqualTo(2);
  }

  private static Result run(Class<?> tests, String method) {
    return new JUnitCore().run(Request.method(tests, method));
  }

  private static Throwable failure(Class<?> tests, String method) {
    Result result = run(tests, method);
    assertThat(result.getFailures()).hasSize(1);
    return result.getFailures().get(0).getException();
  }

  @SuppressWarnings("deprecation")
  public static class Expecting {
    private final ExpectedException thrown = ExpectedException.none();
    private final EmbeddedBrokerRule kafka = new EmbeddedBrokerRule(Broker.builder());
    @Rule public final RuleChain rules = RuleChain.outerRule(thrown).around(kafka);

    @org.junit.Test
    public void misses() {
      kafka.broker().faults().loseNextAcknowledgement();
      throwsOnly();
    }

    @org.junit.Test
    public void missesAndAsserts() {
      kafka.broker().faults().loseNextAcknowledgement();
      thrown.expect(AssertionError.class);
      throw new AssertionError("expected");
    }

    @org.junit.Test
    public void throwsOnly() {
      thrown.expect(Exception.class);
      throw new IllegalStateException("expected");
    }
  }

  public static class Plain {
    @Rule public final EmbeddedBrokerRule kafka = new EmbeddedBrokerRule(Broker.builder());

    @org.junit.Test
    public void assumes() {
      kafka.broker().faults().loseNextAcknowledgement();
      Assume.assumeTrue(false);
    }

    @org.junit.Test
    public void fails() {
      kafka.broker().faults().loseNextAcknowledgement();
      throw new IllegalStateException("its own");
    }
  }

  public static class Shared {
    @ClassRule @Rule
    public static final EmbeddedBrokerRule KAFKA = new EmbeddedBrokerRule(Broker.builder());

    private static Object running;

    @org.junit.Test
    public void one() {
      running = this;
      KAFKA.broker().idleWhen(() -> running == this);
      KAFKA.broker().topic("orders").send("42", "tea");
      assertThat(KAFKA.broker().topic("orders").records()).hasSize(1);
    }

    @org.junit.Test
    public void another() {
      one();
    }
  }
}
