package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a script, a method that takes a {@link Wire}. It runs on real Kafka and on a fresh embedded
 * broker at each version of its API, and the transcripts must be equal.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Test
@ExtendWith(WireCaseRunner.class)
@interface WireCase {
  /** The API whose versions the case covers. Each run must compare an answer to it. */
  Api value();

  /** The lowest version. By default, the lowest that is advertised and that Kafka can encode. */
  int from() default -1;

  /** The highest version. By default, the highest that is advertised. */
  int to() default Short.MAX_VALUE;

  /** The pair of brokers. One instance of the class serves all cases that name it. */
  Class<? extends Brokers> on() default Brokers.class;

  /** For a script that changes cluster-wide state: no other script uses its Kafka meanwhile. */
  boolean alone() default false;

  /**
   * The accepted differences that must occur in this case, by the start of their field. Each one
   * needs such a case, so that the list holds none that has ended.
   */
  String[] shows() default {};
}
