package dev.embeddedbroker.internal.api.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.api.groups.GroupDescriptions;
import dev.embeddedbroker.internal.group.streams.StreamsGroup;
import dev.embeddedbroker.internal.group.streams.StreamsGroups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import org.apache.kafka.common.message.StreamsGroupDescribeRequestData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.DescribedGroup;

/** StreamsGroupDescribe (KIP-1071). Version 1 adds the assignor and the topology's description. */
public final class StreamsGroupDescribeHandler
    implements Handler<StreamsGroupDescribeRequestData, StreamsGroupDescribeResponseData> {
  private static final byte DESCRIPTION_NOT_STORED = 1;

  private final Domain domain;
  private final StreamsGroups groups;

  public StreamsGroupDescribeHandler(Domain domain) {
    this.domain = domain;
    this.groups = new StreamsGroups(domain.groups());
  }

  @Override
  public StreamsGroupDescribeRequestData newRequest() {
    return new StreamsGroupDescribeRequestData();
  }

  @Override
  public Reply<StreamsGroupDescribeResponseData> handle(
      StreamsGroupDescribeRequestData request, Caller caller) {
    StreamsRequests.requireOn(domain);
    var descriptions = new GroupDescriptions(domain, caller);
    return Reply.now(
        new StreamsGroupDescribeResponseData()
            .setGroups(
                descriptions.ofEach(
                    request.groupIds(),
                    request.includeAuthorizedOperations(),
                    (groupId, operations) ->
                        describe(groupId, request, caller).setAuthorizedOperations(operations),
                    StreamsGroupDescribeHandler::failed)));
  }

  @Override
  public Subject subject(StreamsGroupDescribeRequestData request, Caller caller) {
    return Subject.NONE.withGroups(request.groupIds());
  }

  @Override
  public Reply<StreamsGroupDescribeResponseData> refuse(
      StreamsGroupDescribeRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new StreamsGroupDescribeResponseData()
            .setGroups(request.groupIds().stream().map(id -> failed(id, refusal)).toList()));
  }

  private DescribedGroup describe(
      String groupId, StreamsGroupDescribeRequestData request, Caller caller) {
    StreamsGroup group = groups.require(groupId);
    if (!group
        .topology()
        .namedTopics()
        .allMatch(
            topic -> domain.access().allows(caller, Operation.DESCRIBE, Resource.TOPIC, topic))) {
      throw new Refusal(
          ErrorCode.TOPIC_AUTHORIZATION_FAILED,
          "The described group uses topics that the client is not authorized to describe.");
    }
    DescribedGroup described = GroupDescription.of(group);
    return request.includeTopologyDescription()
        ? described.setTopologyDescriptionStatus(DESCRIPTION_NOT_STORED)
        : described;
  }

  private static DescribedGroup failed(String groupId, Refusal refusal) {
    return new DescribedGroup()
        .setGroupId(groupId)
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }
}
