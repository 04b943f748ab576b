package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What one group has done with one partition: who owns it, and what was sent and committed. */
public final class PartitionHistory {
  public final GroupHistory group;
  public final PartitionId id;

  /** More than one only in a share group. */
  public final List<Ownership> owners = new ArrayList<>(1);

  public Series commits = new Series();

  private final SentRanges toEarlierOwners = new SentRanges();
  private final SentRanges toOwner = new SentRanges();
  private @Nullable RebalanceLog givenBy;
  private @Nullable Peer connection;
  private boolean rivalled;

  PartitionHistory(GroupHistory group, PartitionId id) {
    this.group = group;
    this.id = id;
  }

  public List<Member> members() {
    List<Member> members = new ArrayList<>(owners.size());
    for (Ownership tenure : owners) {
      members.add(tenure.member());
    }
    return members;
  }

  void ownerChanged(@Nullable RebalanceLog rebalance) {
    toOwner.moveInto(toEarlierOwners);
    givenBy = rebalance;
    connection = null;
    rivalled = false;
  }

  boolean isOwnedBy(String clientId) {
    return !group.isShared()
        && !owners.isEmpty()
        && owners.get(0).member().clientId().equals(clientId);
  }

  /** How far the owner has been sent records, or nothing if that cannot be told. */
  public OptionalLong fetchedTo() {
    return rivalled || group.isShared() ? OptionalLong.empty() : OptionalLong.of(toOwner.end());
  }

  /**
   * A client with the owner's client id was sent records.
   *
   * @param alone whether no owner in another group has that id
   */
  void sent(Delivery delivery, boolean alone, long now) {
    Member owner = owners.get(0).member();
    Peer peer = delivery.peer();
    // A consumer has one connection to a node for its fetches, so a second is another consumer's.
    boolean secondConnection =
        connection != null
            && connection != peer
            && connection.isInTouch()
            && connection.nodeId() == peer.nodeId();
    rivalled |= secondConnection || !alone || group.membersWith(owner.clientId()) > 1;
    connection = peer;
    if (!rivalled) {
      owners.get(0).trail().heardAt = now;
    }
    SentRanges.Range range =
        new SentRanges.Range(delivery.from(), delivery.until(), rivalled ? null : owner);
    RebalanceLog rebalance = givenBy;
    if (rebalance == null || toEarlierOwners.end() == 0) {
      toOwner.add(range);
      return;
    }
    if (range.from() < toEarlierOwners.end()) {
      noteRepeats(range, delivery, rebalance, now);
    }
    // The first fetch of a rival may have been taken for the owner's.
    if (!toOwner.add(range) || (rivalled && rebalance.hasRedelivered(id))) {
      rebalance.redeliveriesUnknown();
    }
  }

  void forgetPast() {
    toEarlierOwners.clear();
    toOwner.clear();
    commits = new Series();
    givenBy = null;
  }

  private void noteRepeats(
      SentRanges.Range range, Delivery delivery, RebalanceLog rebalance, long now) {
    for (SentRanges.Range fresh : toOwner.missingFrom(range)) {
      for (SentRanges.Range repeat : toEarlierOwners.within(fresh.from(), fresh.until())) {
        Delivery.Run run = delivery.recordsIn(repeat.from(), repeat.until());
        if (run == null) {
          continue;
        }
        Member from = repeat.to();
        Member to = range.to();
        if (from == null || to == null) {
          rebalance.redeliveriesUnknown();
        } else {
          rebalance.redelivered(
              new RebalanceValue.RedeliveryValue(
                  id, run.first(), run.last(), run.count(), from, to, now),
              repeat.from(),
              repeat.until());
        }
      }
    }
  }
}
