package dev.embeddedbroker.internal.api.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.TopicDescriber;
import dev.embeddedbroker.internal.group.share.ShareGroups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The checks that the requests of share groups have in common. */
final class ShareRequests {
  private static final int LONGEST_MEMBER_ID = 36;

  private ShareRequests() {}

  static void requireOn(Domain domain) {
    if (domain.features().level("share.version") < 1) {
      throw new Refusal(ErrorCode.UNSUPPORTED_VERSION);
    }
  }

  /** Refuses a request that cannot be from a member of the group. */
  static void requireMember(
      Domain domain, Caller caller, @Nullable String groupId, @Nullable String memberId) {
    requireOn(domain);
    if (groupId == null) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    domain.access().require(caller, Operation.READ, Resource.GROUP, groupId);
    if (memberId == null || memberId.isEmpty() || memberId.length() > LONGEST_MEMBER_ID) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
  }

  static Predicate<String> may(Domain domain, Caller caller, Operation operation) {
    return topic -> domain.access().allows(caller, operation, Resource.TOPIC, topic);
  }

  static Subject subject(Domain domain, @Nullable String groupId, Collection<PartitionKey> keys) {
    return (groupId == null ? Subject.NONE : Subject.group(groupId))
        .withPartitions(new TopicDescriber(domain.cluster()).named(keys));
  }

  static ShareGroups groups(Domain domain) {
    return new ShareGroups(domain.groups(), domain.features());
  }
}
