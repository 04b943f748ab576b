package dev.embeddedbroker.internal.api.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.classic.ClassicGroup;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.coordinator.group.generated.GroupMetadataValue;

/** DescribeGroups, for classic groups only. From version 6 a missing one is an error (KIP-1043). */
public final class DescribeGroupsHandler
    implements Handler<DescribeGroupsRequestData, DescribeGroupsResponseData> {
  private final Groups groups;
  private final Access access;

  public DescribeGroupsHandler(Domain domain) {
    this.groups = domain.groups();
    this.access = domain.access();
  }

  @Override
  public DescribeGroupsRequestData newRequest() {
    return new DescribeGroupsRequestData();
  }

  @Override
  public Reply<DescribeGroupsResponseData> handle(
      DescribeGroupsRequestData request, Caller caller) {
    DescribeGroupsResponseData response = new DescribeGroupsResponseData();
    for (String groupId : request.groups()) {
      DescribeGroupsResponseData.DescribedGroup described = describe(groupId, caller);
      if (request.includeAuthorizedOperations() && described.errorCode() == 0) {
        described.setAuthorizedOperations(
            access.authorizedOperations(caller, Resource.GROUP, groupId));
      }
      response.groups().add(described);
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(DescribeGroupsRequestData request, Caller caller) {
    return Subject.NONE.withGroups(request.groups());
  }

  @Override
  public Reply<DescribeGroupsResponseData> refuse(
      DescribeGroupsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new DescribeGroupsResponseData()
            .setGroups(request.groups().stream().map(id -> answer(id, refusal.error())).toList()));
  }

  private DescribeGroupsResponseData.DescribedGroup describe(String groupId, Caller caller) {
    if (!access.allows(caller, Operation.DESCRIBE, Resource.GROUP, groupId)) {
      return answer(groupId, ErrorCode.GROUP_AUTHORIZATION_FAILED);
    }
    if (!groups.isCoordinator(groupId, caller)) {
      return answer(groupId, ErrorCode.NOT_COORDINATOR);
    }
    GroupState found = groups.find(groupId);
    if (found instanceof ClassicGroup group) {
      return describe(group);
    }
    var dead = answer(groupId, ErrorCode.NONE).setGroupState("Dead");
    return caller.version() < 6
        ? dead
        : dead.setErrorCode(ErrorCode.GROUP_ID_NOT_FOUND.code())
            .setErrorMessage(
                "Group " + groupId + (found == null ? " not found." : " is not a classic group."));
  }

  private static DescribeGroupsResponseData.DescribedGroup describe(ClassicGroup group) {
    GroupMetadataValue stored = group.stored();
    var described =
        answer(group.id(), ErrorCode.NONE)
            .setGroupState(group.stateName())
            .setProtocolType(group.protocolType())
            .setProtocolData(group.hasAssignment() ? stored.protocol() : "");
    for (GroupMetadataValue.MemberMetadata each : stored.members()) {
      var member =
          new DescribeGroupsResponseData.DescribedGroupMember()
              .setMemberId(each.memberId())
              .setGroupInstanceId(each.groupInstanceId())
              .setClientId(each.clientId())
              .setClientHost(each.clientHost())
              .setMemberAssignment(each.assignment());
      described
          .members()
          .add(group.hasAssignment() ? member.setMemberMetadata(each.subscription()) : member);
    }
    return described;
  }

  private static DescribeGroupsResponseData.DescribedGroup answer(String groupId, ErrorCode error) {
    return new DescribeGroupsResponseData.DescribedGroup()
        .setGroupId(groupId)
        .setErrorCode(error.code());
  }
}
