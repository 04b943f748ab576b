package dev.embeddedbroker.internal.api.offsets;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.classic.ClassicGroup;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The offsets of one commit, plain or transactional, as they are checked and then stored. */
public final class CommitDraft {
  private final Domain domain;
  private final Caller caller;
  private final long expiresAt;
  private final Map<PartitionId, CommittedOffset> accepted = new LinkedHashMap<>();
  private final List<Consumer<ErrorCode>> upToTheGroup = new ArrayList<>();

  /** The retention is the client's own, or -1 for the broker's. */
  public CommitDraft(Domain domain, Caller caller, long retentionMillis) {
    this.domain = domain;
    this.caller = caller;
    this.expiresAt = retentionMillis == -1 ? -1 : domain.time().now() + retentionMillis;
  }

  /** Adds one offset. Its outcome is set now, and again if the group then refuses the commit. */
  public void add(
      TopicReference topic,
      int index,
      long offset,
      int leaderEpoch,
      @Nullable String metadata,
      Consumer<ErrorCode> outcome) {
    ErrorCode error = topic.check(domain.access(), caller, Operation.READ, index);
    ClusterTopic found = topic.found();
    if (error != ErrorCode.NONE || found == null) {
      outcome.accept(error);
      return;
    }
    upToTheGroup.add(outcome);
    String text = Objects.requireNonNullElse(metadata, "");
    if (text.length() > domain.configs().broker().getInt("offset.metadata.max.bytes")) {
      outcome.accept(ErrorCode.OFFSET_METADATA_TOO_LARGE);
    } else {
      accepted.put(
          new PartitionId(found.name(), index),
          new CommittedOffset(
              offset, leaderEpoch, text, domain.time().now(), expiresAt, found.id()));
    }
  }

  /** Hands the accepted offsets to the store, whose Refusal fails every one that reached it. */
  public void finish(Consumer<Map<PartitionId, CommittedOffset>> store) {
    if (!upToTheGroup.isEmpty()) {
      try {
        store.accept(accepted);
      } catch (Refusal refusal) {
        upToTheGroup.forEach(outcome -> outcome.accept(refusal.error()));
      }
    }
  }

  /**
   * Asks the group whether it takes the commit. A client that is in no group gets an empty one.
   *
   * @param ifMissing the error for a member of a group that does not exist
   */
  public void checkWithGroup(String groupId, Committer committer, ErrorCode ifMissing) {
    Groups groups = domain.groups();
    domain.cluster().requireCoordinatorToWrite(InternalTopic.OFFSETS, groupId, caller.nodeId());
    GroupState group = groups.find(groupId);
    if (group == null) {
      if (committer.generation() >= 0) {
        throw new Refusal(ifMissing);
      }
      group = new ClassicGroup(groupId, groups);
      groups.put(group);
    }
    group.checkCommit(committer, accepted.keySet());
  }
}
