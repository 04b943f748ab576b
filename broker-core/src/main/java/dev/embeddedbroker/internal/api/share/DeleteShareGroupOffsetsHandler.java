package dev.embeddedbroker.internal.api.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsResponseData.DeleteShareGroupOffsetsResponseTopic;

/** DeleteShareGroupOffsets (KIP-932), by topic, for a group that is empty. */
public final class DeleteShareGroupOffsetsHandler
    implements Handler<DeleteShareGroupOffsetsRequestData, DeleteShareGroupOffsetsResponseData> {
  private final Domain domain;

  public DeleteShareGroupOffsetsHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public DeleteShareGroupOffsetsRequestData newRequest() {
    return new DeleteShareGroupOffsetsRequestData();
  }

  @Override
  public Reply<DeleteShareGroupOffsetsResponseData> handle(
      DeleteShareGroupOffsetsRequestData request, Caller caller) {
    ShareRequests.requireOn(domain);
    domain.access().require(caller, Operation.DELETE, Resource.GROUP, request.groupId());
    domain.groups().requireIdAndCoordinator(request.groupId(), caller);
    ShareGroup group = ShareRequests.groups(domain).require(request.groupId());
    group.requireEmpty();
    var response = new DeleteShareGroupOffsetsResponseData();
    for (var topic : request.topics()) {
      var entry = new DeleteShareGroupOffsetsResponseTopic().setTopicName(topic.topicName());
      try {
        entry.setTopicId(delete(group, topic.topicName(), caller));
      } catch (Refusal refusal) {
        entry.setErrorCode(refusal.code()).setErrorMessage(refusal.messageOrStock());
      }
      response.responses().add(entry);
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(DeleteShareGroupOffsetsRequestData request, Caller caller) {
    return Subject.group(request.groupId())
        .withTopics(request.topics().stream().map(topic -> topic.topicName()).toList());
  }

  @Override
  public Reply<DeleteShareGroupOffsetsResponseData> refuse(
      DeleteShareGroupOffsetsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new DeleteShareGroupOffsetsResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.messageOrStock()));
  }

  private Uuid delete(ShareGroup group, String name, Caller caller) {
    domain.access().require(caller, Operation.READ, Resource.TOPIC, name);
    ClusterTopic topic = domain.cluster().topic(name);
    if (topic == null) {
      throw new Refusal(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }
    if (!group.forget(topic)) {
      throw new Refusal(
          ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, "There is no offset information to delete.");
    }
    return topic.id();
  }
}
