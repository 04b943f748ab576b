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
 *
 * <p>So no record slips past a new rule, but records that a consumer fetched earlier still come out
 * of its {@code poll}. Rules are tried in the order in which they were made. After a delay or a
 * hold, the request goes on to the later rules, and so do the partitions that an error has spared.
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
   *
   * <p>The fault's description has the seed.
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
   * Produce, Fetch, ListOffsets, OffsetCommit, TxnOffsetCommit or Metadata request are served as
   * usual. In other APIs the whole request fails.
   *
   * <p>A Metadata error goes where Kafka puts it. {@code LISTENER_NOT_FOUND}, {@code
   * REPLICA_NOT_AVAILABLE}, {@code NOT_LEADER_OR_FOLLOWER} and {@code KAFKA_STORAGE_ERROR} go on
   * each partition, {@code REBOOTSTRAP_REQUIRED} on the response from version 13, and the others on
   * the topic.
   *
   * <p>A ShareFetch fails for the selected partitions, and locks nothing there. {@code
   * INVALID_RECORD_STATE} fails its acknowledgements instead, and an error of the session fails the
   * whole request.
   *
   * @throws IllegalArgumentException if Kafka never answers a selected API with this error
   */
  Fault failWith(ErrorCode error);

  /** Serves the request after this much time on the broker's clock. */
  Fault delay(Duration duration);

  /**
   * Keeps the request waiting until the fault is {@link Fault#release() released} or removed.
   *
   * <p>A hold or a {@link #delay} also stops the requests behind it, because Kafka answers a
   * connection's requests in order. A Java consumer has one connection for its group and others for
   * fetching. If the client gives up, the request still takes effect, late and in order, as if it
   * had been stuck in the network. It is lost only if its node stops first.
   */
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
   * <p>A Java consumer keeps its bad copy, and throws from every {@code poll} until it seeks.
   *
   * @throws IllegalArgumentException unless the rule is only for {@link Api#FETCH} or {@link
   *     Api#SHARE_FETCH}
   */
  Fault corruptBatch();
}
