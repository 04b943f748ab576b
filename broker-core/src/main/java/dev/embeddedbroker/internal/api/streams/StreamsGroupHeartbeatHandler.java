package dev.embeddedbroker.internal.api.streams;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.streams.StatusCode;
import dev.embeddedbroker.internal.group.streams.StreamsGroups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.Set;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.Status;

/** StreamsGroupHeartbeat (KIP-1071). */
public final class StreamsGroupHeartbeatHandler
    implements Handler<StreamsGroupHeartbeatRequestData, StreamsGroupHeartbeatResponseData> {
  private final Domain domain;
  private final StreamsGroups groups;
  private final InternalTopicCreator internalTopics;

  public StreamsGroupHeartbeatHandler(Domain domain) {
    this.domain = domain;
    this.groups = new StreamsGroups(domain.groups());
    this.internalTopics = new InternalTopicCreator(domain);
  }

  @Override
  public StreamsGroupHeartbeatRequestData newRequest() {
    return new StreamsGroupHeartbeatRequestData();
  }

  @Override
  public Reply<StreamsGroupHeartbeatResponseData> handle(
      StreamsGroupHeartbeatRequestData request, Caller caller) {
    StreamsRequests.requireOn(domain);
    domain.access().require(caller, Operation.READ, Resource.GROUP, request.groupId());
    Set<String> topics = StreamsRequests.topicsOf(request);
    StreamsRequests.checkNames(topics);
    topics.forEach(
        topic -> domain.access().require(caller, Operation.DESCRIBE, Resource.TOPIC, topic));
    StreamsRequests.checkForm(request);
    domain.groups().requireCoordinator(request.groupId(), caller);
    StreamsGroups.Answer answer = groups.heartbeat(request, caller);
    for (Status status : answer.response().status()) {
      if (StatusCode.MISSING_INTERNAL_TOPICS.isCodeOf(status)) {
        status.setStatusDetail(
            status.statusDetail() + internalTopics.create(answer.missingTopics(), caller));
      }
    }
    return Reply.now(answer.response());
  }

  @Override
  public Subject subject(StreamsGroupHeartbeatRequestData request, Caller caller) {
    return Subject.group(request.groupId());
  }

  @Override
  public Reply<StreamsGroupHeartbeatResponseData> refuse(
      StreamsGroupHeartbeatRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new StreamsGroupHeartbeatResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage()));
  }
}
