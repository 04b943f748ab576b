package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.api.offsets.CommitDraft;
import dev.embeddedbroker.internal.api.offsets.TopicReference;
import dev.embeddedbroker.internal.api.offsets.TopicResults;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.txn.ProducerEpoch;
import dev.embeddedbroker.internal.txn.TransactionVerifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData.TxnOffsetCommitResponsePartition;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData.TxnOffsetCommitResponseTopic;

/**
 * TxnOffsetCommit. It names a group member from version 3 (KIP-447), adds the offsets to the
 * transaction itself from version 5 (KIP-890), and has topic ids from version 6.
 */
public final class TxnOffsetCommitHandler
    implements Handler<TxnOffsetCommitRequestData, TxnOffsetCommitResponseData> {
  private final Domain domain;
  private final TransactionVerifier verifier;

  public TxnOffsetCommitHandler(Domain domain) {
    this.domain = domain;
    this.verifier = domain.transactions().verifier();
  }

  @Override
  public TxnOffsetCommitRequestData newRequest() {
    return new TxnOffsetCommitRequestData();
  }

  @Override
  public Reply<TxnOffsetCommitResponseData> handle(
      TxnOffsetCommitRequestData request, Caller caller) {
    domain
        .access()
        .require(caller, Operation.WRITE, Resource.TRANSACTIONAL_ID, request.transactionalId());
    domain.access().require(caller, Operation.READ, Resource.GROUP, request.groupId());
    CommitDraft draft = new CommitDraft(domain, caller, -1);
    TopicResults<TxnOffsetCommitResponsePartition> all = new TopicResults<>();
    for (TxnOffsetCommitRequestTopic topic : request.topics()) {
      TopicReference reference = reference(topic, caller);
      List<TxnOffsetCommitResponsePartition> results = new ArrayList<>();
      for (var each : topic.partitions()) {
        var result =
            new TxnOffsetCommitResponsePartition().setPartitionIndex(each.partitionIndex());
        results.add(result);
        draft.add(
            reference,
            each.partitionIndex(),
            each.committedOffset(),
            each.committedLeaderEpoch(),
            each.committedMetadata(),
            error -> result.setErrorCode(code(error, caller)));
      }
      all.add(
          topic.name(),
          topic.topicId(),
          results,
          reference.turnsAwayAny(
              domain.access(), caller, results.stream().map(each -> each.partitionIndex())));
    }
    draft.finish(offsets -> store(request, caller, draft, offsets));
    return Reply.now(
        new TxnOffsetCommitResponseData()
            .setTopics(
                all.topics(
                    entry ->
                        new TxnOffsetCommitResponseTopic()
                            .setName(entry.name())
                            .setTopicId(entry.id())
                            .setPartitions(entry.partitions()))));
  }

  @Override
  public Subject subject(TxnOffsetCommitRequestData request, Caller caller) {
    return Subject.group(request.groupId())
        .withPartitions(
            request.topics(),
            topic -> reference(topic, caller).name(),
            topic -> topic.partitions().stream().map(each -> each.partitionIndex()))
        .withTransactionalId(request.transactionalId());
  }

  @Override
  public Reply<TxnOffsetCommitResponseData> refuse(
      TxnOffsetCommitRequestData request, Caller caller, Refusal refusal) {
    var response = new TxnOffsetCommitResponseData();
    for (TxnOffsetCommitRequestTopic topic : request.topics()) {
      var results = resultsFor(topic, response);
      for (var each : topic.partitions()) {
        results.add(
            new TxnOffsetCommitResponsePartition()
                .setPartitionIndex(each.partitionIndex())
                .setErrorCode(refusal.code()));
      }
    }
    return Reply.now(response);
  }

  private void store(
      TxnOffsetCommitRequestData request,
      Caller caller,
      CommitDraft draft,
      Map<PartitionId, CommittedOffset> offsets) {
    String groupId = request.groupId();
    domain.groups().requireIdAndCoordinator(groupId, caller);
    var producer = new ProducerEpoch(request.producerId(), request.producerEpoch());
    verifier.admitOffsets(request.transactionalId(), producer, groupId, caller.version());
    draft.checkWithGroup(
        groupId,
        new Committer(
            caller,
            request.memberId(),
            request.groupInstanceId(),
            request.generationIdOrMemberEpoch(),
            true),
        ErrorCode.GROUP_ID_NOT_FOUND);
    domain
        .groups()
        .offsets()
        .commitInTransaction(groupId, producer.id(), producer.epoch(), offsets);
  }

  // Before version 6, a producer treats these two errors as fatal, and not as a lost assignment.
  private static short code(ErrorCode error, Caller caller) {
    boolean lostMembership =
        error == ErrorCode.GROUP_ID_NOT_FOUND || error == ErrorCode.STALE_MEMBER_EPOCH;
    return (lostMembership && caller.version() < 6 ? ErrorCode.ILLEGAL_GENERATION : error).code();
  }

  private TopicReference reference(TxnOffsetCommitRequestTopic topic, Caller caller) {
    return caller.version() >= 6
        ? TopicReference.byId(domain.cluster(), topic.topicId())
        : TopicReference.byName(domain.cluster(), topic.name());
  }

  private static List<TxnOffsetCommitResponsePartition> resultsFor(
      TxnOffsetCommitRequestTopic topic, TxnOffsetCommitResponseData response) {
    var results =
        new TxnOffsetCommitResponseTopic().setName(topic.name()).setTopicId(topic.topicId());
    response.topics().add(results);
    return results.partitions();
  }
}
