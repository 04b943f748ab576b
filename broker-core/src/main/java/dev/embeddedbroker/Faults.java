package dev.embeddedbroker;

import java.time.Duration;

/**
 * Makes things go wrong on purpose. The named methods cover the common cases, and {@link #on}
 * builds any other, request by request.
 *
 * <pre>{@code
 * broker.faults().loseNextAcknowledgement("orders");
 * broker.faults().on(Api.PRODUCE).topic("orders").times(2).failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
 * }</pre>
 *
 * <p>A fault is in force when the call that makes it returns. One that never hits fails the test,
 * unless it is {@link Fault#optional() optional}.
 */
public interface Faults {
  /**
   * Stores the next records that are sent, then drops the connection before their producer hears of
   * it. The producer sends them again, which duplicates them unless it is idempotent.
   */
  default Fault loseNextAcknowledgement() {
    return on(Api.PRODUCE).afterDoingTheWork().disconnect();
  }

  /** As {@link #loseNextAcknowledgement()}, for the next records that are sent to one topic. */
  default Fault loseNextAcknowledgement(String topic) {
    return on(Api.PRODUCE).topic(topic).afterDoingTheWork().disconnect();
  }

  /**
   * Fails the group's next commit of offsets with an error that clients do not retry. The consumer
   * keeps its partitions and its position; for redelivery, use {@link
   * Group#rebalanceBeforeNextCommit()}. For a share group it fails the next acknowledgements, whose
   * records stay locked. In a transaction, {@code sendOffsetsToTransaction} throws {@code
   * CommitFailedException}, and the producer can abort and go on.
   *
   * <p>The error is {@code UNKNOWN_SERVER_ERROR}, or {@code ILLEGAL_GENERATION} in a transaction.
   */
  Fault failNextCommit(String groupId);

  /**
   * Cuts off every client with this {@code client.id}, as if it had crashed: from now on nothing
   * that it sends has any effect, and it gets no answer. Its group keeps it until its session ends,
   * which {@link BrokerClock#advance} can bring about at once. {@link Fault#remove()} lets it back.
   *
   * <p>A consumer that is let back does not know at once that it was evicted, and may process
   * records of its old partitions until it finds out. A network partition leaves the same kind of
   * zombie on Kafka.
   */
  Fault cutOff(String clientId);

  /**
   * Answers Metadata, for this long on the broker's clock, with the topics, partitions and leaders
   * as they are now. It hits when a client is told something that is out of date.
   */
  Fault staleMetadata(Duration duration);

  /**
   * Starts a rule for requests of these kinds.
   *
   * @throws IllegalArgumentException if the broker does not serve one of them
   */
  FaultRule on(Api api, Api... more);

  /** Starts a rule for requests of every kind. */
  FaultRule onAnyRequest();
}
