package dev.embeddedbroker.internal.hooks;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request and its answer, held before the request takes effect and again before the answer is
 * sent. Use it only on the broker's thread.
 */
public interface Exchange {
  Api api();

  String clientId();

  /** Null for a client that no {@code Broker.application} has started. */
  @Nullable Instance instance();

  /** What it asks for. Once it is answered, written records have their offsets. */
  List<Action> actions();

  /** What its answer delivers. */
  List<Action> reads();

  /** Takes one of its actions, or null for the request as a whole. */
  Set<Trait> traits(@Nullable Action action);

  /** The time-outs that the client tells in it. */
  List<Integer> timeoutsMillis();

  List<SkippedRecords> skips();

  /** Whether it asks to join a group, or its answer tells a member that its partitions change. */
  boolean isNewsOfARebalance();

  /** Whether the client has had its answer, or has hung up. */
  boolean hasEnded();

  /** Gives the errors that the client got; null if it got no answer. */
  void whenEnded(Consumer<@Nullable Set<ErrorCode>> listener);

  /** Lets it take effect, even if it has ended, or sends its answer. */
  void proceed();

  void hangUp();

  /**
   * Answers with an error. An idempotent producer's batches behind a refused one are refused too,
   * since whatever kept the node from taking the first does not end between two requests.
   */
  void refuse(ErrorCode error);

  /** Answers with an error, and leaves the requests behind it alone. */
  void refuseAlone(ErrorCode error);

  /** Has a fetch answered with no more than one batch. */
  void limitToOneBatch();

  /** Whether the action's leader has a replica in sync, in a cluster that nothing has weakened. */
  boolean canChangeLeader(Action action);

  void moveLeader(Action action);

  /** Lets it take effect on a leader whose followers are behind, and crashes that leader. */
  void proceedAndCrashLeader(Action action);

  /** Puts a fault in the journal and the report. */
  void note(String fault);
}
