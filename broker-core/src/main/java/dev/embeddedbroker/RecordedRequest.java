package dev.embeddedbroker;

import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * One request that a client sent, and how it had ended when it was asked for. It holds no record
 * contents, passwords or tokens.
 */
public interface RecordedRequest {
  /** Returns the kind of request. */
  Api api();

  /** Returns the version of the API that the client spoke. */
  int version();

  /** Returns the sender's {@code client.id}, which is empty if it has none. */
  String clientId();

  /** Returns the id of the node that got the request. */
  int node();

  /** Returns when the broker took the request up, on the broker's clock. */
  Instant time();

  /** Returns the topics that the request is about. */
  Set<String> topics();

  /** Returns the partitions that the request is about. */
  Set<PartitionId> partitions();

  /** Returns the groups that the request names. A fetch names none. */
  Set<String> groups();

  /** Returns the transactional ids that the request names. */
  Set<String> transactionalIds();

  /**
   * Returns whether a response was sent. None is while the request waits, after a disconnect, or to
   * a producer with {@code acks=0}.
   */
  boolean answered();

  /** Returns the errors anywhere in the response, without {@link ErrorCode#NONE}. */
  Set<ErrorCode> errors();

  /** Returns the descriptions of the faults that hit the request, in the order that they did. */
  List<String> faults();
}
