package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.hooks.IdleHooks;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.listener.MessageListenerContainer;

/** Waits until listeners know where they start, since by default they skip what came before. */
final class ListenerPositions {
  private final Broker broker;
  private final IdleHooks idle;
  private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();
  private final Map<MessageListenerContainer, Set<TopicPartition>> placed =
      Collections.synchronizedMap(new WeakHashMap<>());

  ListenerPositions(Broker broker) {
    this.broker = broker;
    this.idle = TestHooks.of(broker).idle();
  }

  void forget() {
    placed.clear();
  }

  /** Takes running containers that have one consumer each. */
  void await(List<MessageListenerContainer> consumers) {
    consumers.stream()
        .filter(each -> each.getContainerProperties().getTopicPartitions() == null)
        .collect(Collectors.groupingBy(each -> String.valueOf(each.getGroupId())))
        .forEach(
            (id, members) -> {
              if (!members.stream().allMatch(this::isPlaced) && !awaitGroup(id, members)) {
                warn("The listeners of group " + Words.quoted(id));
              }
            });
    for (MessageListenerContainer consumer : consumers) {
      if (consumer.getContainerProperties().getTopicPartitions() != null
          && !isPlaced(consumer)
          && !idle.until(() -> readsNothing(consumer) || hasFetched(consumer))) {
        warn("The listener of " + assigned(consumer));
      }
    }
    consumers.forEach(consumer -> placed.put(consumer, assigned(consumer)));
  }

  // A test may be about a listener that cannot join, so this is no failure.
  private void warn(String who) {
    if (warnedOf.add(who)) {
      LoggerFactory.getLogger("dev.embeddedbroker")
          .warn(
              "{} did not find out where to start within {}. The test begins all the same, and its"
                  + " first records may be skipped.",
              who,
              Words.duration(idle.timeout()));
    }
  }

  private boolean isPlaced(MessageListenerContainer consumer) {
    return assigned(consumer).equals(placed.get(consumer));
  }

  private boolean awaitGroup(String id, List<MessageListenerContainer> consumers) {
    Group group = broker.group(id);
    if (!idle.until(() -> ownsEveryPartition(group, running(consumers)))) {
      return false;
    }
    try {
      if (!running(consumers).isEmpty()) {
        group.awaitStable(group.members().size());
      }
      return true;
    } catch (AssertionError notStable) {
      return false;
    }
  }

  // A group can be stable with nothing assigned, just after its listener has created the topic.
  private boolean ownsEveryPartition(Group group, List<MessageListenerContainer> consumers) {
    List<Member> members = group.members();
    if (members.size() < consumers.size()) {
      return false;
    }
    Set<TopicPartition> owned =
        (members.size() == consumers.size()
                ? consumers.stream().flatMap(consumer -> assigned(consumer).stream())
                : members.stream()
                    .flatMap(member -> member.assignment().stream())
                    .map(id -> new TopicPartition(id.topic(), id.partition())))
            .collect(Collectors.toSet());
    return consumers.stream()
        .map(consumer -> consumer.getContainerProperties().getTopics())
        .filter(Objects::nonNull)
        .flatMap(Stream::of)
        .distinct()
        .map(broker::topic)
        .filter(Topic::exists)
        .flatMap(
            topic ->
                IntStream.range(0, topic.partitionCount())
                    .mapToObj(partition -> new TopicPartition(topic.name(), partition)))
        .allMatch(owned::contains);
  }

  private boolean readsNothing(MessageListenerContainer consumer) {
    return !consumer.isRunning()
        || consumer.isPauseRequested()
        || Stream.of(Objects.requireNonNull(consumer.getContainerProperties().getTopicPartitions()))
            .noneMatch(partition -> broker.topic(partition.getTopic()).exists());
  }

  // No group tells of a consumer that assigns its own partitions.
  private static boolean hasFetched(MessageListenerContainer consumer) {
    return consumer.metrics().values().stream()
        .flatMap(metrics -> metrics.values().stream())
        .anyMatch(
            metric ->
                metric.metricName().name().equals("fetch-total")
                    && metric.metricValue() instanceof Double fetches
                    && fetches > 0);
  }

  private static List<MessageListenerContainer> running(List<MessageListenerContainer> consumers) {
    return consumers.stream().filter(MessageListenerContainer::isRunning).toList();
  }

  private static Set<TopicPartition> assigned(MessageListenerContainer consumer) {
    Collection<TopicPartition> partitions = consumer.getAssignedPartitions();
    // The consumer's thread changes the collection, which locks only for a single call.
    return partitions == null
        ? Set.of()
        : Set.copyOf(List.of(partitions.toArray(new TopicPartition[0])));
  }
}
