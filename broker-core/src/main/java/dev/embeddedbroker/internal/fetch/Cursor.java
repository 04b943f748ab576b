package dev.embeddedbroker.internal.fetch;

import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.jspecify.annotations.Nullable;

/** One partition that a client fetches: where from, and what it was last told. */
public final class Cursor {
  final Key key;
  // Empty until an id is resolved. It stays when the topic goes.
  String topicName;
  long offset;
  int maxBytes;
  int leaderEpoch;
  int lastFetchedEpoch;
  private long toldHighWatermark = -1;
  private long toldStartOffset = -1;

  Cursor(Key key) {
    this.key = key;
    this.topicName = key.topic;
  }

  void moveTo(FetchRequestData.FetchPartition wanted) {
    offset = wanted.fetchOffset();
    maxBytes = wanted.partitionMaxBytes();
    // In a Fetch, any negative epoch stands for none.
    leaderEpoch = Math.max(-1, wanted.currentLeaderEpoch());
    lastFetchedEpoch = Math.max(-1, wanted.lastFetchedEpoch());
  }

  /** Notes what the client is told, and returns whether an incremental response must carry it. */
  boolean tell(FetchResponseData.PartitionData read) {
    boolean failed = read.errorCode() != 0;
    boolean news =
        failed
            || read.records().sizeInBytes() > 0
            || read.divergingEpoch().epoch() >= 0
            || read.highWatermark() != toldHighWatermark
            || read.logStartOffset() != toldStartOffset;
    // After an error the client must hear that the partition is well again.
    toldHighWatermark = failed ? -1 : read.highWatermark();
    toldStartOffset = read.logStartOffset();
    return news;
  }

  /** A partition as the request names it: by topic name, or from version 13 by topic id. */
  public record Key(String topic, Uuid topicId, int partition) {
    // Written out, because a JVM takes tens of milliseconds to link the first generated ones.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && partition == that.partition
          && topic.equals(that.topic)
          && topicId.equals(that.topicId);
    }

    @Override
    public int hashCode() {
      return 31 * (31 * topic.hashCode() + topicId.hashCode()) + partition;
    }
  }
}
