package dev.embeddedbroker.internal.fetch;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.FetchRequestData;
import org.jspecify.annotations.Nullable;

/** The partitions of one fetcher (KIP-227). A fetch with no session gets one with id 0. */
public final class FetchSession {
  final int id;
  final boolean usesTopicIds;
  // The order is the order of reading; a partition that was served goes to the back.
  private final Map<Cursor.Key, Cursor> cursors = new LinkedHashMap<>();
  int nextEpoch = 1;
  long opened;
  long lastUsed;
  // Only a first response lists the partitions that have no news.
  boolean resumed;
  // Whether a fetch has waited in vain since its last records.
  boolean idle;
  // The last fetch, if it ended with nothing to tell, and so perhaps sooner than on Kafka.
  Fetch.@Nullable Wait cutShort;

  FetchSession(int id, boolean usesTopicIds) {
    this.id = id;
    this.usesTopicIds = usesTopicIds;
  }

  Collection<Cursor> cursors() {
    return cursors.values();
  }

  Set<Cursor.Key> keys() {
    return cursors.keySet();
  }

  Cursor cursor(Cursor.Key key) {
    return cursors.computeIfAbsent(key, Cursor::new);
  }

  void update(FetchRequestData request) {
    for (FetchRequestData.FetchTopic topic : request.topics()) {
      for (FetchRequestData.FetchPartition wanted : topic.partitions()) {
        cursor(new Cursor.Key(topic.topic(), topic.topicId(), wanted.partition())).moveTo(wanted);
      }
    }
  }

  void forget(FetchRequestData request) {
    for (FetchRequestData.ForgottenTopic topic : request.forgottenTopicsData()) {
      topic
          .partitions()
          .forEach(index -> cursors.remove(new Cursor.Key(topic.topic(), topic.topicId(), index)));
    }
  }

  void sendToBack(Cursor cursor) {
    if (cursors.remove(cursor.key) != null) {
      cursors.put(cursor.key, cursor);
    }
  }
}
