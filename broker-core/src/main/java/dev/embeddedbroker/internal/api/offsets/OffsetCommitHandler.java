package dev.embeddedbroker.internal.api.offsets;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;

/** OffsetCommit, with member epochs from version 9 (KIP-848) and topic ids from version 10. */
public final class OffsetCommitHandler
    implements Handler<OffsetCommitRequestData, OffsetCommitResponseData> {
  private final Domain domain;

  public OffsetCommitHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public OffsetCommitRequestData newRequest() {
    return new OffsetCommitRequestData();
  }

  @Override
  public Reply<OffsetCommitResponseData> handle(OffsetCommitRequestData request, Caller caller) {
    domain.access().require(caller, Operation.READ, Resource.GROUP, request.groupId());
    CommitDraft draft = new CommitDraft(domain, caller, request.retentionTimeMs());
    TopicResults<OffsetCommitResponseData.OffsetCommitResponsePartition> all = new TopicResults<>();
    for (OffsetCommitRequestData.OffsetCommitRequestTopic topic : request.topics()) {
      TopicReference reference = reference(topic, caller);
      List<OffsetCommitResponseData.OffsetCommitResponsePartition> results = new ArrayList<>();
      for (OffsetCommitRequestData.OffsetCommitRequestPartition each : topic.partitions()) {
        var result =
            new OffsetCommitResponseData.OffsetCommitResponsePartition()
                .setPartitionIndex(each.partitionIndex());
        results.add(result);
        draft.add(
            reference,
            each.partitionIndex(),
            each.committedOffset(),
            each.committedLeaderEpoch(),
            each.committedMetadata(),
            error -> result.setErrorCode(error.code()));
      }
      all.add(
          topic.name(),
          topic.topicId(),
          results,
          reference.turnsAwayAny(
              domain.access(), caller, results.stream().map(each -> each.partitionIndex())));
    }
    draft.finish(
        offsets -> {
          draft.checkWithGroup(
              request.groupId(),
              new Committer(
                  caller,
                  request.memberId(),
                  request.groupInstanceId(),
                  request.generationIdOrMemberEpoch(),
                  false),
              caller.version() >= 9 ? ErrorCode.GROUP_ID_NOT_FOUND : ErrorCode.ILLEGAL_GENERATION);
          domain.groups().offsets().commit(request.groupId(), offsets);
        });
    return Reply.now(
        new OffsetCommitResponseData()
            .setTopics(
                all.topics(
                    entry ->
                        new OffsetCommitResponseData.OffsetCommitResponseTopic()
                            .setName(entry.name())
                            .setTopicId(entry.id())
                            .setPartitions(entry.partitions()))));
  }

  @Override
  public Subject subject(OffsetCommitRequestData request, Caller caller) {
    return Subject.group(request.groupId())
        .withPartitions(
            request.topics(),
            topic -> reference(topic, caller).name(),
            topic -> topic.partitions().stream().map(each -> each.partitionIndex()));
  }

  @Override
  public Reply<OffsetCommitResponseData> refuse(
      OffsetCommitRequestData request, Caller caller, Refusal refusal) {
    OffsetCommitResponseData response = new OffsetCommitResponseData();
    for (OffsetCommitRequestData.OffsetCommitRequestTopic topic : request.topics()) {
      var results = resultsFor(topic, response);
      topic
          .partitions()
          .forEach(
              each ->
                  results.add(
                      new OffsetCommitResponseData.OffsetCommitResponsePartition()
                          .setPartitionIndex(each.partitionIndex())
                          .setErrorCode(refusal.code())));
    }
    return Reply.now(response);
  }

  private TopicReference reference(
      OffsetCommitRequestData.OffsetCommitRequestTopic topic, Caller caller) {
    return caller.version() >= 10
        ? TopicReference.byId(domain.cluster(), topic.topicId())
        : TopicReference.byName(domain.cluster(), topic.name());
  }

  private static List<OffsetCommitResponseData.OffsetCommitResponsePartition> resultsFor(
      OffsetCommitRequestData.OffsetCommitRequestTopic topic, OffsetCommitResponseData response) {
    var results =
        new OffsetCommitResponseData.OffsetCommitResponseTopic()
            .setName(topic.name())
            .setTopicId(topic.topicId());
    response.topics().add(results);
    return results.partitions();
  }
}
