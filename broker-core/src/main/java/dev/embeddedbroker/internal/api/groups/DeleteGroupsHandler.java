package dev.embeddedbroker.internal.api.groups;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.LinkedHashSet;
import java.util.function.Function;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;

/** DeleteGroups, for empty groups of any type. */
public final class DeleteGroupsHandler
    implements Handler<DeleteGroupsRequestData, DeleteGroupsResponseData> {
  private final Groups groups;
  private final Access access;

  public DeleteGroupsHandler(Domain domain) {
    this.groups = domain.groups();
    this.access = domain.access();
  }

  @Override
  public DeleteGroupsRequestData newRequest() {
    return new DeleteGroupsRequestData();
  }

  @Override
  public Reply<DeleteGroupsResponseData> handle(DeleteGroupsRequestData request, Caller caller) {
    return reply(request, groupId -> delete(groupId, caller));
  }

  @Override
  public Subject subject(DeleteGroupsRequestData request, Caller caller) {
    return Subject.NONE.withGroups(request.groupsNames());
  }

  @Override
  public Reply<DeleteGroupsResponseData> refuse(
      DeleteGroupsRequestData request, Caller caller, Refusal refusal) {
    return reply(request, groupId -> refusal.error());
  }

  private ErrorCode delete(String groupId, Caller caller) {
    if (!access.allows(caller, Operation.DELETE, Resource.GROUP, groupId)) {
      return ErrorCode.GROUP_AUTHORIZATION_FAILED;
    }
    if (!groups.isCoordinator(groupId, caller)) {
      return ErrorCode.NOT_COORDINATOR;
    }
    GroupState group = groups.find(groupId);
    if (group == null) {
      return ErrorCode.GROUP_ID_NOT_FOUND;
    }
    if (!group.isEmpty()) {
      return ErrorCode.NON_EMPTY_GROUP;
    }
    groups.delete(group);
    return ErrorCode.NONE;
  }

  private static Reply<DeleteGroupsResponseData> reply(
      DeleteGroupsRequestData request, Function<String, ErrorCode> delete) {
    DeleteGroupsResponseData response = new DeleteGroupsResponseData();
    for (String groupId : new LinkedHashSet<>(request.groupsNames())) {
      response
          .results()
          .add(
              new DeleteGroupsResponseData.DeletableGroupResult()
                  .setGroupId(groupId)
                  .setErrorCode(delete.apply(groupId).code()));
    }
    return Reply.now(response);
  }
}
