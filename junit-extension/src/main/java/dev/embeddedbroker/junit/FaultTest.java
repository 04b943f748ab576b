package dev.embeddedbroker.junit;

import dev.embeddedbroker.kit.internal.search.Budget;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * In place of {@code @Test}: searches for the fault that makes the test fail. The test runs clean,
 * and then again for each fault that a real cluster could deal out at each of its application's
 * steps, and for pairs of them. A failure says what struck, and gives a line that replays it.
 *
 * <pre>
 * &#64;FaultTest
 * void billsEachOrderOnce(Broker broker) {
 *   broker.topic("orders").send("42", "tea");
 *   try (var app = broker.application(config -&gt; new Billing(config))) {
 *     broker.flow("orders", "invoices").assertExactlyOnce();
 *   }
 * }
 * </pre>
 *
 * <p>It uses the test's {@link EmbeddedBroker}, or else a broker with no declared topics. On real
 * Kafka it is skipped.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@Execution(ExecutionMode.SAME_THREAD)
@ExtendWith({AnnotationExtension.class, FaultTestExtension.class})
public @interface FaultTest {
  /** A schedule that a search has printed, to run in place of the search. */
  String replay() default "";

  /** The most runs with faults. */
  int runs() default Budget.RUNS;

  /** After this time no further fault is tried. The replays of a failure come on top. */
  int seconds() default Budget.SECONDS;

  /** The faults to leave out, by their words in a schedule, such as {@code "zombie"}. */
  String[] without() default {};
}
