package dev.embeddedbroker;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A handle on a group, which need not exist yet. A wait that is given no time-out lasts 20 seconds,
 * or what {@code embeddedbroker.timeout} says, and then throws an {@link AssertionError} that says
 * what the broker saw instead.
 *
 * <p>On real Kafka the handle needs kafka-clients 4.1 for a streams group and 4.2 for a share
 * group, and does not cover the groups of Kafka Connect.
 *
 * <p>A share consumer in implicit mode acknowledges at its next {@code poll}, {@code commitSync} or
 * {@code close}. Its locks last 30 s by default. When a partition's leader moves, the locks are
 * forgotten and those deliveries do not count. {@link Broker#reset()} lets a share group drain, and
 * then drops what is still in flight.
 *
 * <p>The id of a streams group is its {@code application.id}. No task is assigned while the group
 * has the status {@code MISSING_SOURCE_TOPICS}, {@code INCORRECTLY_PARTITIONED_TOPICS} or {@code
 * MISSING_INTERNAL_TOPICS}. A thread of Kafka Streams 4.4 whose session ends gets Kafka's answers,
 * and can die of them as it would there.
 */
public interface Group {
  /** Returns the group's id. */
  String id();

  /** Returns whether the group exists now, with or without members. */
  boolean exists();

  /**
   * Returns the members.
   *
   * <p>A streams group has one member for each stream thread. Its assignment is the source and
   * repartition partitions of its active tasks, and not of its standby tasks.
   */
  List<Member> members();

  /**
   * Returns, for each partition with a commit, the offset that the group will read next. For a
   * share group it is the start offset: the first that the group has not finished with.
   *
   * <p>On real Kafka a share group has no start offset before its first acknowledgement, and then
   * one that is an acknowledgement behind. An Admin client sees the same on the embedded broker.
   */
  Map<PartitionId, Long> committedOffsets();

  /**
   * Returns how many records the group has yet to commit, on the topics that it subscribes to and
   * the partitions that it has committed on. A group with no members keeps its last subscription.
   * Only what {@link Topic#records()} shows counts, so transaction markers and aborted records do
   * not. A partition with no commit counts from its start. For a share group, a record is committed
   * once it is accepted, rejected or delivered too often.
   *
   * <p>For a streams group, source and repartition topics count, and changelogs do not.
   *
   * <p>On real Kafka the topics that the group was assigned or has committed on count. The call
   * reads what it counts, so it is slow on a long backlog. A share group's lag can include markers
   * and aborted records there. Until a partition's first acknowledgement it includes all of its
   * records, even those that {@code latest} skipped.
   */
  long lag();

  /**
   * Waits until the group has exactly that many members and no rebalance, and returns them. Members
   * that are being polled also know where they start by then, so a record that is sent next reaches
   * them even with {@code auto.offset.reset=latest}.
   *
   * <p>A member that nobody polls gets 1 s to look up where it starts. A streams group is stable
   * once all its topics exist and its threads have their tasks, though a thread may still be
   * restoring its stores.
   *
   * <p>Real Kafka does not tell whether a member knows where it starts, so the wait takes 1 s more
   * there if a partition has no commit. A share group is stable there once every member has a
   * partition, so its topic must exist.
   */
  List<Member> awaitStable(int members);

  /** As {@link #awaitStable(int)}, with a time-out of your own. */
  List<Member> awaitStable(int members, Duration timeout);

  /**
   * Waits until the group reads a partition, is not rebalancing, and its {@link #lag()} is 0. A
   * record that a producer still holds is not lag, so first wait for its send, or use {@link
   * Broker#awaitIdle()}.
   *
   * <p>With {@code group.protocol=consumer}, kafka-clients can automatically commit records that
   * {@code poll} has yet to return. So the embedded broker counts such a commit once the member has
   * polled again, unless the test itself polls it. It can tell that a commit is automatic only if
   * the consumer is in this JVM. For any other, and on real Kafka, wait for the application's
   * result as well.
   */
  void awaitCaughtUp();

  /** As {@link #awaitCaughtUp()}, with a time-out of your own. */
  void awaitCaughtUp(Duration timeout);

  /**
   * Returns the group's latest rebalances, oldest first; the last may be under way. Up to 256 are
   * kept, or fewer if each moves hundreds of partitions. {@link Broker#reset()} clears them.
   * Embedded only.
   *
   * <p>Each group's history has bounds of its own: 50,000 touched partitions over all rebalances,
   * 1,000 triggers of one rebalance, 1,000 members that have left, and 20,000 past ownerships of
   * partitions. The histories of 16 deleted or expired groups are kept.
   */
  List<Rebalance> rebalances();

  /**
   * Makes the records that the group is processing come again, as when a rebalance strikes between
   * processing and committing. The member that next commits new records is evicted first, so that
   * commit fails and its partitions start again from the offsets before it. Commits that cover no
   * new record are passed over. Embedded only.
   *
   * <p>A member of a share group loses its locks instead of its place, so its next acknowledgements
   * fail and their records come again.
   *
   * <p>A group that has never committed starts again where its {@code auto.offset.reset} says. If
   * that is past the records, none comes again, and the test fails at its end unless the fault is
   * {@linkplain Fault#optional() optional}.
   *
   * <p>It works with {@code commitSync}, which throws {@code CommitFailedException}, and with
   * {@code commitAsync}, automatic commits and {@code sendOffsetsToTransaction}. A rebalance
   * listener gets {@code onPartitionsLost}. A share consumer gets {@code
   * InvalidRecordStateException}. A consumer with automatic commits takes two commit intervals to
   * fail a commit and catch up again.
   */
  Fault rebalanceBeforeNextCommit();

  /**
   * Starts a rebalance that no member asked for. It redelivers nothing to members that commit as
   * they should. Embedded only.
   *
   * <p>Under {@code group.protocol=consumer} the epoch changes, but no partition moves and no
   * listener runs. In a streams group the sticky assignor moves no task. The members of a share
   * group keep their locks, as they do under {@link #holdRebalance()}.
   *
   * @throws IllegalStateException if the group has no members
   */
  void forceRebalance();

  /**
   * Removes a member, as the end of its session would. A running consumer finds that it has lost
   * its partitions, and joins again. Embedded only.
   *
   * <p>The records that the member had not committed come again. A member of a share group keeps
   * its locks, which end with its share session, with its connection or on their own. A consumer
   * that uses {@code assign()} is no member.
   *
   * @throws IllegalStateException if it is no longer a member
   */
  void evict(Member member);

  /**
   * Adds a member that subscribes as the others do, takes its share of the partitions, and reads
   * nothing. Unlike an eviction, that makes the others hand partitions over. Embedded only.
   *
   * <p>The records that a member had not committed when it handed them over come again.
   *
   * @throws IllegalStateException unless the group has members, and they are plain consumers
   */
  Rival addRival();

  /**
   * Returns the node that coordinates the group. Embedded only.
   *
   * @throws IllegalStateException if none does
   */
  Node coordinator();

  /**
   * Hands the group to another coordinator, with no outage. Embedded only.
   *
   * @throws IllegalStateException unless that node is a running replica of the group's state that
   *     is in sync
   */
  void moveCoordinator(int nodeId);

  /**
   * Keeps the group's current or next rebalance from giving out a new assignment until the fault is
   * released. Embedded only.
   */
  Fault holdRebalance();

  /**
   * Makes the group read all of its partitions again from their first record. Embedded only.
   *
   * <p>A consumer that uses {@code assign()} sees a rewind only when it next starts. A share group
   * keeps its members, and forgets its delivery counts. Kafka Streams keeps its state stores, so it
   * counts again what it reads again.
   *
   * @throws IllegalStateException if the group has no assignment and no commit
   */
  void rewind();

  /**
   * Sets the group's committed offsets, and evicts the members that read those partitions so that
   * they start again from there. Embedded only.
   *
   * @throws IllegalArgumentException if a partition does not exist or does not have that offset
   * @throws IllegalStateException if the group does not exist
   */
  void rewind(Map<PartitionId, Long> offsets);
}
