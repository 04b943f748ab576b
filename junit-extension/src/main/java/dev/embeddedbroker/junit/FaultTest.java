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
 *
 * <p>The search holds the broker's waits, and those of Awaitility and Mockito, until each fault has
 * healed and the application is at rest. Their time-outs count from then. A run is not judged if
 * the test's own wait ends while a fault still holds the application up.
 *
 * <p>The search starts an application again if it exits. An application has exited when one of its
 * threads dies of an exception and it closes its connections. A client may take some faults as
 * fatal: {@code too-large}, {@code denied}, {@code fail}, {@code outage}, {@code zombie}, {@code
 * second-instance}, {@code registry-outage}, {@code add-partition}, and any of over 2 seconds.
 * After those it is enough that a thread dies, that a group's consumers close, or that all threads
 * end before any work is done. A thread that Streams replaces does not count.
 *
 * <p>Two failures are the same if their types and their lines in your code are. A failure is a
 * finding if Fisher's exact test, on replays and runs with no fault, leaves chance at most 0.5%, or
 * 0.1% if some replays pass.
 *
 * <h2>In a Spring test</h2>
 *
 * <p>The context that Spring loads for the test stands by, and each instance of the application is
 * a further context. In a {@code ContextHierarchy}, only the lowest level is an instance.
 *
 * <ul>
 *   <li>The test gets a stand-in for each bean of the application's own, the listener registry,
 *       Streams' factory bean and query service, and the {@code MockMvc} bean. A stand-in makes
 *       each call in the newest instance. The application's own beans are those whose package
 *       starts with the same two names as the test's, such as {@code com.example}.
 *   <li>All instances share a {@code MockitoBean}, a {@code TestBean}, a container, and a fake or a
 *       listener of the test's own. A {@code MockitoSpyBean} is one spy, which stubs and records
 *       the calls in every instance.
 *   <li>A bean is the test's own if its class is in the test sources, and either a {@code
 *       TestConfiguration} makes it or the {@code SpringBootApplication} class is in the main
 *       sources. A configuration class counts only if it has a listener or a collection of its own.
 *   <li>The server's port and the management port lead to the newest instance. A new connection
 *       waits for an instance that is starting.
 *   <li>A call that a crash cuts off fails. Over HTTP the connection ends, and a stand-in throws
 *       {@link IllegalStateException}. If the test lets either exception escape, the run is not
 *       judged.
 *   <li>An instance's listeners keep Kafka's default timers. Kafka Streams commits every 100 ms,
 *       unless the application sets the interval or the test declares {@code kafkaDefaults}.
 *   <li>Only the context that stands by runs {@code schema.sql}, {@code data.sql} and Hibernate's
 *       {@code ddl-auto}. Flyway and Liquibase run in each instance, as they do in production.
 *   <li>An instance is replaced before a run if a listener or Kafka Streams has stopped, or if the
 *       last run left work unfinished.
 * </ul>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@Execution(ExecutionMode.SAME_THREAD)
@ExtendWith({AnnotationExtension.class, FaultTestExtension.class})
public @interface FaultTest {
  /**
   * A schedule that a search has printed, to run in place of the search.
   *
   * <p>A replay makes 30 runs, or as many as fit in the time but at least 5. If a finding fails too
   * seldom for that, its line sets {@link #runs()}. While the store has the failing run, every
   * other run of the replay holds the steps in their recorded order, for up to half a second, and
   * says where it diverged.
   */
  String replay() default "";

  /** The most runs with faults. Unless it is set, a search has no limit, and a replay makes 30. */
  int runs() default Settings.NOT_SET;

  /**
   * After this time no further fault is tried. Unless it is set, a search takes 40 seconds. It goes
   * on for up to two minutes if it has tried fewer than 400 schedules, for up to four if fewer than
   * 100 of them were sequences, and for as long as it has yet to try a kind of fault.
   *
   * <p>Only the runs that confirm a failure go on past a time that you set.
   */
  int seconds() default Settings.NOT_SET;

  /** How many instances of the application run at once. */
  int instances() default 1;

  /** The faults to leave out, by their words in a schedule, such as {@code "zombie"}. */
  String[] without() default {};
}
