package dev.embeddedbroker.internal.group.epoch;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes a consumer, share or streams group from epoch to epoch. A change bumps the group's epoch, a
 * target assignment is computed for that epoch, and each member then reconciles with the target.
 */
public final class Rebalancer {
  /** What differs between the protocols: what is assigned, and the records that tell of it. */
  public interface Assignment {
    Collection<? extends EpochMember> members();

    /** The least time between two targets. */
    int intervalMillis();

    /** Whether a first target would be outdated at once, by members that are on their way. */
    default boolean awaitsMembers() {
      return false;
    }

    void computeTarget();

    void epochChanged(int epoch);

    void targetEpochChanged(int targetEpoch, long computedAt);
  }

  /** Kept up to date so that neither a heartbeat nor a test's wait has to scan the members. */
  private final Set<EpochMember> reconciling = new HashSet<>();

  private final Groups groups;
  private final GroupState group;
  private final Assignment assignment;
  private int epoch = Epochs.FIRST;
  private int targetEpoch = Epochs.FIRST;

  /** When the target was computed, or 0 if the next need not wait. */
  private long targetAt;

  private boolean epochDue;

  /** Whether the listeners have heard of a rebalance, and not yet of its end. */
  private boolean underWay;

  public Rebalancer(Groups groups, GroupState group, Assignment assignment) {
    this.groups = groups;
    this.group = group;
    this.assignment = assignment;
  }

  public int epoch() {
    return epoch;
  }

  public int targetEpoch() {
    return targetEpoch;
  }

  public String stateName() {
    if (group.isEmpty()) {
      return "Empty";
    }
    return epoch > targetEpoch ? "Assigning" : reconciling.isEmpty() ? "Stable" : "Reconciling";
  }

  public boolean isEpochDue() {
    return epochDue;
  }

  public boolean isTargetStale() {
    return epochDue || epoch > targetEpoch;
  }

  /** Whether the target is up to date, and every member has reached it. */
  public boolean isSettled() {
    return !isTargetStale() && reconciling.isEmpty();
  }

  public boolean isUnderWay() {
    return underWay;
  }

  /** Whether a test keeps the group from giving out anything new. */
  public boolean isHeld() {
    return groups.isRebalanceHeld(group.id());
  }

  /** Tells the listeners of a rebalance, and calls for its epoch. */
  public void trigger(RebalanceCause cause, @Nullable MemberValue member) {
    announce(cause, member);
    callForEpoch();
  }

  /** Tells the listeners of a rebalance whose epoch will be called for later. */
  public void announce(RebalanceCause cause, @Nullable MemberValue member) {
    groups.listeners().rebalanceTriggered(group, cause, member);
    underWay = true;
  }

  /** All the calls that come before the next heartbeat share one epoch. */
  public void callForEpoch() {
    epochDue = true;
  }

  public void bumpEpochIfDue() {
    if (epochDue) {
      epochDue = false;
      assignment.epochChanged(++epoch);
      if (group.isEmpty()) {
        setTargetEpoch(0);
      }
    }
  }

  /**
   * Brings the target up to date, unless a test holds it back or it is too soon after the last.
   *
   * @return whether it was too soon
   */
  public boolean assignIfDue() {
    bumpEpochIfDue();
    if (epoch == targetEpoch || isHeld() || assignment.awaitsMembers()) {
      return false;
    }
    long now = groups.time().now();
    int interval = assignment.intervalMillis();
    if (interval > 0 && now < targetAt + interval) {
      return true;
    }
    assignment.computeTarget();
    setTargetEpoch(now);
    return false;
  }

  public void setReconciled(EpochMember member, boolean hasReachedTarget) {
    if (hasReachedTarget) {
      reconciling.remove(member);
    } else {
      reconciling.add(member);
    }
  }

  /** Tells the listeners if the member's last step took it into the epoch of the rebalance. */
  public void memberStepped(EpochMember member, int epochBefore) {
    if (underWay && member.epoch() != epochBefore && member.epoch() == epoch) {
      groups.listeners().memberRejoined(group, member.id());
    }
  }

  public void forget(EpochMember member) {
    reconciling.remove(member);
  }

  /** Carries on from a classic group's generation, and from its rebalance if it was in one. */
  public void resumeAt(int generation, boolean rebalancing) {
    epoch = generation;
    underWay = rebalancing;
    assignment.epochChanged(epoch);
    setTargetEpoch(0);
  }

  public void finishIfDone() {
    if (underWay && (group.isEmpty() || group.isStable())) {
      underWay = false;
      groups.listeners().rebalanceFinished(group, epoch);
    }
  }

  private void setTargetEpoch(long computedAt) {
    targetEpoch = epoch;
    targetAt = computedAt;
    reconciling.addAll(assignment.members());
    assignment.targetEpochChanged(targetEpoch, computedAt);
  }
}
