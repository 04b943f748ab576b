package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.fetch.share.Acknowledgements;
import dev.embeddedbroker.internal.fetch.share.ShareEntries;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.TopicDescriber;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** The acknowledgements in a ShareFetch or a ShareAcknowledge, which are a share group's commit. */
record ShareCommit(String groupId, String memberId, Set<PartitionKey> partitions) {
  /** Returns null unless the request has acknowledgements that have yet to be applied. */
  static @Nullable ShareCommit of(Passage passage) {
    ApiMessage request = passage.call().request();
    if (passage.hasBegun()) {
      return null;
    }
    if (request instanceof ShareFetchRequestData fetch) {
      return of(fetch.groupId(), fetch.memberId(), Acknowledgements.of(fetch));
    }
    if (request instanceof ShareAcknowledgeRequestData acknowledge) {
      return of(acknowledge.groupId(), acknowledge.memberId(), Acknowledgements.of(acknowledge));
    }
    return null;
  }

  private static @Nullable ShareCommit of(
      @Nullable String groupId, @Nullable String memberId, Acknowledgements all) {
    Set<PartitionKey> partitions = new HashSet<>();
    all.byPartition()
        .forEach(
            (key, acknowledgements) -> {
              if (!acknowledgements.isEmpty()) {
                partitions.add(key);
              }
            });
    return groupId == null || memberId == null || partitions.isEmpty()
        ? null
        : new ShareCommit(groupId, memberId, partitions);
  }

  /**
   * Fails the partitions' acknowledgements. The rest is served, which keeps the session in step.
   */
  static void fail(Passage passage, Set<PartitionKey> keys, ErrorCode error) {
    ApiMessage request = passage.call().request();
    if (request instanceof ShareFetchRequestData fetch) {
      fetch
          .topics()
          .forEach(
              topic ->
                  topic.partitions().stream()
                      .filter(
                          each ->
                              keys.contains(
                                  new PartitionKey(topic.topicId(), each.partitionIndex())))
                      .forEach(each -> each.setAcknowledgementBatches(List.of())));
    } else if (request instanceof ShareAcknowledgeRequestData acknowledge) {
      acknowledge
          .topics()
          .forEach(
              topic ->
                  topic
                      .partitions()
                      .removeIf(
                          each ->
                              keys.contains(
                                  new PartitionKey(topic.topicId(), each.partitionIndex()))));
    }
    passage.take(
        new TopicDescriber(passage.stage().domain().cluster()).named(keys),
        served -> {
          if (served.response() instanceof ShareFetchResponseData response
              && response.errorCode() == 0) {
            keys.forEach(
                key -> ShareEntries.of(response, key).setAcknowledgeErrorCode(error.code()));
          } else if (served.response() instanceof ShareAcknowledgeResponseData response
              && response.errorCode() == 0) {
            keys.forEach(key -> ShareEntries.of(response, key).setErrorCode(error.code()));
          }
          return served;
        });
    passage.hurry();
  }

  /**
   * Takes the member's records from it, so that these acknowledgements fail and they come again.
   */
  boolean overtakeByRebalance(Groups groups) {
    if (!(groups.find(groupId) instanceof ShareGroup group)) {
      return false;
    }
    group.forceRebalance();
    group.partitions().forEach(partition -> partition.releaseAllOf(memberId));
    return true;
  }
}
