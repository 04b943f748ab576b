package dev.embeddedbroker.internal.api.groups;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** What describing consumer, share and streams groups has in common. */
public final class GroupDescriptions {
  private static final int OPERATIONS_NOT_ASKED = Integer.MIN_VALUE;

  private final Domain domain;
  private final Caller caller;

  public GroupDescriptions(Domain domain, Caller caller) {
    this.domain = domain;
    this.caller = caller;
  }

  /** Describes one group that the caller may see, or throws a Refusal. */
  public interface Describer<G> {
    G describe(String groupId, int authorizedOperations);
  }

  /** One entry for each id. A group that is refused does not fail the others. */
  public <G> List<G> ofEach(
      List<String> groupIds,
      boolean withOperations,
      Describer<G> describer,
      BiFunction<String, Refusal, G> failed) {
    Access access = domain.access();
    List<G> entries = new ArrayList<>();
    for (String groupId : groupIds) {
      try {
        access.require(caller, Operation.DESCRIBE, Resource.GROUP, groupId);
        domain.groups().requireIdAndCoordinator(groupId, caller);
        entries.add(
            describer.describe(
                groupId,
                withOperations
                    ? access.authorizedOperations(caller, Resource.GROUP, groupId)
                    : OPERATIONS_NOT_ASKED));
      } catch (Refusal refusal) {
        entries.add(failed.apply(groupId, refusal));
      }
    }
    return entries;
  }

  /**
   * One entry for each topic that still exists. Refuses the group if the caller may not see one.
   */
  public <T> List<T> ofAssignment(
      Collection<PartitionKey> partitions, BiFunction<ClusterTopic, List<Integer>, T> entry) {
    List<PartitionKey> existing =
        partitions.stream().filter(key -> domain.cluster().topic(key.topicId()) != null).toList();
    return PartitionKey.perTopic(
        existing,
        (topicId, indexes) -> {
          ClusterTopic topic = Objects.requireNonNull(domain.cluster().topic(topicId));
          if (!domain.access().allows(caller, Operation.DESCRIBE, Resource.TOPIC, topic.name())) {
            throw new Refusal(
                ErrorCode.TOPIC_AUTHORIZATION_FAILED,
                "The group has described topic(s) that the client is not authorized to describe.");
          }
          return entry.apply(topic, indexes);
        });
  }
}
