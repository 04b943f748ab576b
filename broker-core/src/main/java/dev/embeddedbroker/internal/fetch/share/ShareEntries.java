package dev.embeddedbroker.internal.fetch.share;

import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.BatchList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData;
import org.apache.kafka.common.message.ShareFetchResponseData;

/** Finds a partition's entry in a response, or adds it. */
public final class ShareEntries {
  private ShareEntries() {}

  public static ShareFetchResponseData.PartitionData of(
      ShareFetchResponseData response, PartitionKey key) {
    var topic = response.responses().find(key.topicId());
    if (topic == null) {
      topic = new ShareFetchResponseData.ShareFetchableTopicResponse().setTopicId(key.topicId());
      response.responses().add(topic);
    }
    return findOrAdd(
        topic.partitions(),
        entry -> entry.partitionIndex() == key.index(),
        new ShareFetchResponseData.PartitionData()
            .setPartitionIndex(key.index())
            .setRecords(BatchList.EMPTY));
  }

  public static ShareAcknowledgeResponseData.PartitionData of(
      ShareAcknowledgeResponseData response, PartitionKey key) {
    return findOrAdd(
        entriesOf(response, key),
        entry -> entry.partitionIndex() == key.index(),
        new ShareAcknowledgeResponseData.PartitionData().setPartitionIndex(key.index()));
  }

  /** The entries of the partition's topic. */
  static List<ShareAcknowledgeResponseData.PartitionData> entriesOf(
      ShareAcknowledgeResponseData response, PartitionKey key) {
    var topic = response.responses().find(key.topicId());
    if (topic == null) {
      topic =
          new ShareAcknowledgeResponseData.ShareAcknowledgeTopicResponse()
              .setTopicId(key.topicId());
      response.responses().add(topic);
    }
    return topic.partitions();
  }

  private static <T> T findOrAdd(List<T> entries, Predicate<T> wanted, T fresh) {
    return entries.stream()
        .filter(wanted)
        .findFirst()
        .orElseGet(
            () -> {
              entries.add(fresh);
              return fresh;
            });
  }
}
