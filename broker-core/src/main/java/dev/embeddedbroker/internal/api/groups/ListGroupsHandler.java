package dev.embeddedbroker.internal.api.groups;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.List;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;

/** ListGroups: the groups that this node coordinates, by state (KIP-518) and type (KIP-848). */
public final class ListGroupsHandler
    implements Handler<ListGroupsRequestData, ListGroupsResponseData> {
  private final Groups groups;
  private final Access access;

  public ListGroupsHandler(Domain domain) {
    this.groups = domain.groups();
    this.access = domain.access();
  }

  @Override
  public ListGroupsRequestData newRequest() {
    return new ListGroupsRequestData();
  }

  @Override
  public Reply<ListGroupsResponseData> handle(ListGroupsRequestData request, Caller caller) {
    boolean seesAll = access.allowsOnCluster(caller, Operation.DESCRIBE);
    List<String> states = request.statesFilter().stream().map(String::trim).toList();
    ListGroupsResponseData response = new ListGroupsResponseData();
    for (GroupState group : groups.all()) {
      if (groups.isCoordinator(group.id(), caller)
          && passes(states, group.stateName())
          && passes(request.typesFilter(), group.type())
          && (seesAll || access.allows(caller, Operation.DESCRIBE, Resource.GROUP, group.id()))) {
        response
            .groups()
            .add(
                new ListGroupsResponseData.ListedGroup()
                    .setGroupId(group.id())
                    .setProtocolType(group.protocolType())
                    .setGroupState(group.stateName())
                    .setGroupType(group.type()));
      }
    }
    return Reply.now(response);
  }

  @Override
  public Reply<ListGroupsResponseData> refuse(
      ListGroupsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new ListGroupsResponseData().setErrorCode(refusal.code()));
  }

  private static boolean passes(List<String> filter, String value) {
    return filter.isEmpty() || filter.stream().anyMatch(value::equalsIgnoreCase);
  }
}
