package dev.embeddedbroker;

import java.time.Duration;
import java.util.function.Predicate;

/**
 * Says which requests a fault hits, how many of them, and what becomes of them. A rule is immutable
 * and does nothing until a method that returns a {@link Fault} puts it in force; a rule that is
 * left without one fails {@link Broker#verify()}. It hits one request unless it is told otherwise.
 *
 * <p>A request must fit all of the selectors. A fetch that is already waiting for records counts as
 * if it had just arrived.
 */
public interface FaultRule {
  /** Selects requests about this topic. */
  FaultRule topic(String name);

  /** Selects requests about this partition. */
  FaultRule partition(String topic, int partition);

  /**
   * Selects requests about this group, and those that name no group, such as fetches, if they carry
   * the client id of one of its members.
   */
  FaultRule group(String id);

  /** Selects requests about this {@code transactional.id}. */
  FaultRule transactionalId(String id);

  /** Selects requests from clients with this {@code client.id}. */
  FaultRule clientId(String id);

  /**
   * Selects requests to this node.
   *
   * @throws IllegalArgumentException if there is no such node
   */
  FaultRule node(int id);

  /**
   * Selects the requests that pass a test. It runs on the broker's thread as each arrives, so it
   * must be quick and must not call the broker. If it throws, {@link Broker#verify()} fails.
   */
  FaultRule when(Predicate<? super RecordedRequest> test);

  /** Lets this many of the selected requests pass before the first hit. */
  FaultRule skip(int count);

  /**
   * Hits each selected request only with this probability. {@link Broker.Builder#seed} fixes the
   * draws.
   */
  FaultRule withProbability(double probability);

  /** Hits this many requests, not one. */
  FaultRule times(int count);

  /** Hits every request until the fault is removed. */
  FaultRule untilRemoved();

  /**
   * Lets the request take effect, and applies the fault to its response: the records are stored or
   * the offsets committed, but the client does not learn of it. A request that fails by itself, or
   * that gets no response, is passed over.
   */
  FaultRule afterDoingTheWork();

  /**
   * Answers with an error. When a topic or partition is selected, the other partitions of the same
   * produce, fetch, commit or offset look-up are served as usual.
   *
   * @throws IllegalArgumentException if Kafka never answers a selected API with this error
   */
  Fault failWith(ErrorCode error);

  /** Serves the request after this much time on the broker's clock. */
  Fault delay(Duration duration);

  /** Keeps the request waiting until the fault is {@link Fault#release() released} or removed. */
  Fault hold();

  /** Drops the request and closes its connection. */
  Fault disconnect();

  /**
   * Drops the request, and all that follow it on its connection, without a word. The connection
   * stays open until the client gives up or the fault is released or removed.
   */
  Fault neverAnswer();

  /**
   * Damages one batch of records on its way to a consumer, so that its checksum is wrong. The
   * stored batch stays whole. A fetch that returns no records is passed over.
   *
   * @throws IllegalArgumentException unless the rule is only for {@link Api#FETCH} or {@link
   *     Api#SHARE_FETCH}
   */
  Fault corruptBatch();
}
