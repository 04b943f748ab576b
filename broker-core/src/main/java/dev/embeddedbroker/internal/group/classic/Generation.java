package dev.embeddedbroker.internal.group.classic;

import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.jspecify.annotations.Nullable;

/**
 * What a classic group's members agreed on in one round of joins.
 *
 * @param subscribedTopics null if the members' metadata does not tell
 */
record Generation(int id, @Nullable String protocolName, @Nullable Set<String> subscribedTopics) {
  static final Generation NONE = new Generation(0, null, null);

  static Generation of(int id, Roster roster) {
    return new Generation(id, roster.electProtocol(), topicsOf(roster));
  }

  static @Nullable Set<String> topicsOf(Roster roster) {
    Set<String> topics = new HashSet<>();
    for (ClassicMember member : roster.members()) {
      ConsumerProtocolSubscription subscription = member.metadata().subscription();
      if (subscription == null) {
        return null;
      }
      topics.addAll(subscription.topics());
    }
    return roster.isOfConsumers() ? topics : null;
  }
}
