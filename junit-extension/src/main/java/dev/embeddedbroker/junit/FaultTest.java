package dev.embeddedbroker.junit;

import dev.embeddedbroker.search.internal.verdict.Settings;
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
 * steps, and for sequences of them. A failure says what struck, and gives a line that replays it.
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

  /** The most runs with faults. Unless it is set, a search has no limit, and a replay makes 30. */
  int runs() default Settings.NOT_SET;

  /**
   * After this time no further fault is tried. Unless it is set, a search takes 40 seconds, and
   * longer if it has yet to try a kind of fault.
   */
  int seconds() default Settings.NOT_SET;

  /** How many instances of the application run at once. */
  int instances() default 1;

  /** The faults to leave out, by their words in a schedule, such as {@code "zombie"}. */
  String[] without() default {};
}
