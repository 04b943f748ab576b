package dev.embeddedbroker;

import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Assertions on how the records of one topic come out in others.
 *
 * <pre>{@code
 * broker.flow("orders", "invoices").assertExactlyOnce();
 * }</pre>
 *
 * <p>An output is matched to its input by key if the inputs' keys all differ, and otherwise by key
 * and value. If that cannot tell them apart, an assertion asks for {@link #matchedBy}. Each
 * assertion waits for the outputs, and fails if there is no input. A flow is immutable.
 */
public interface Flow {
  /** Matches by an id of your own, which must differ between inputs. */
  Flow matchedBy(
      Function<? super StoredRecord, ?> idOfInput, Function<? super StoredRecord, ?> idOfOutput);

  /** Expects outputs only for these inputs, as for an application that filters. */
  Flow where(Predicate<? super StoredRecord> inputs);

  /**
   * Asserts that each input has an output. It calls a record lost only if the application is at
   * rest, and otherwise says what the application has yet to do.
   */
  void assertAtLeastOnce();

  /**
   * Asserts that each input has one output and no more, once the application has committed the
   * inputs. It checks again when the test ends.
   */
  void assertExactlyOnce();

  /**
   * Asserts that each input has an output, and that for each key the first outputs are in the order
   * of their inputs. Repeats are allowed.
   */
  void assertOrderPerKey();
}
