package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Where one message keeps its topics and their partitions, so that some can be taken out. */
record Layout<M, T, P>(
    M message,
    Function<M, Collection<T>> topics,
    Function<T, String> name,
    Function<T, Uuid> id,
    Function<T, List<P>> partitions,
    BiConsumer<T, List<P>> setPartitions,
    ToIntFunction<P> index) {

  /** Returns null for a request that fails as a whole. */
  static @Nullable Layout<?, ?, ?> ofRequest(ApiMessage request) {
    if (request instanceof ProduceRequestData produce) {
      return of(
          produce,
          m -> m.topicData(),
          t -> t.name(),
          t -> t.topicId(),
          t -> t.partitionData(),
          (t, list) -> t.setPartitionData(list),
          p -> p.index());
    } else if (request instanceof OffsetCommitRequestData commit) {
      return of(
          commit,
          m -> m.topics(),
          t -> t.name(),
          t -> t.topicId(),
          t -> t.partitions(),
          (t, list) -> t.setPartitions(list),
          p -> p.partitionIndex());
    } else if (request instanceof TxnOffsetCommitRequestData commit) {
      return of(
          commit,
          m -> m.topics(),
          t -> t.name(),
          t -> t.topicId(),
          t -> t.partitions(),
          (t, list) -> t.setPartitions(list),
          p -> p.partitionIndex());
    } else if (request instanceof ListOffsetsRequestData lookUp) {
      return of(
          lookUp,
          m -> m.topics(),
          t -> t.name(),
          t -> Uuid.ZERO_UUID,
          t -> t.partitions(),
          (t, list) -> t.setPartitions(list),
          p -> p.partitionIndex());
    }
    return null;
  }

  /** Copies the list of topics first, because a handler may have set one that cannot change. */
  static Layout<?, ?, ?> ofResponse(ApiMessage response) {
    if (response instanceof ProduceResponseData produce) {
      return of(
          produce,
          m -> m.responses(),
          t -> t.name(),
          t -> t.topicId(),
          t -> t.partitionResponses(),
          (t, list) -> t.setPartitionResponses(list),
          p -> p.index());
    } else if (response instanceof FetchResponseData fetch) {
      fetch.setResponses(new ArrayList<>(fetch.responses()));
      return of(
          fetch,
          m -> m.responses(),
          t -> t.topic(),
          t -> t.topicId(),
          t -> t.partitions(),
          (t, list) -> t.setPartitions(list),
          p -> p.partitionIndex());
    } else if (response instanceof OffsetCommitResponseData commit) {
      commit.setTopics(new ArrayList<>(commit.topics()));
      return of(
          commit,
          m -> m.topics(),
          t -> t.name(),
          t -> t.topicId(),
          t -> t.partitions(),
          (t, list) -> t.setPartitions(list),
          p -> p.partitionIndex());
    } else if (response instanceof TxnOffsetCommitResponseData commit) {
      commit.setTopics(new ArrayList<>(commit.topics()));
      return of(
          commit,
          m -> m.topics(),
          t -> t.name(),
          t -> t.topicId(),
          t -> t.partitions(),
          (t, list) -> t.setPartitions(list),
          p -> p.partitionIndex());
    } else if (response instanceof ListOffsetsResponseData lookUp) {
      lookUp.setTopics(new ArrayList<>(lookUp.topics()));
      return of(
          lookUp,
          m -> m.topics(),
          t -> t.name(),
          t -> Uuid.ZERO_UUID,
          t -> t.partitions(),
          (t, list) -> t.setPartitions(list),
          p -> p.partitionIndex());
    }
    throw new IllegalStateException("No layout for " + response.getClass());
  }

  void remove(Predicate<PartitionId> unwanted, Cluster cluster) {
    for (T topic : topics.apply(message)) {
      String topicName = nameOf(topic, cluster);
      List<P> kept = new ArrayList<>(partitions.apply(topic));
      kept.removeIf(p -> unwanted.test(new PartitionId(topicName, index.applyAsInt(p))));
      setPartitions.accept(topic, kept);
    }
    topics.apply(message).removeIf(topic -> partitions.apply(topic).isEmpty());
  }

  /** Moves the chosen partitions here from another response of the same class. */
  void replace(Set<PartitionId> chosen, ApiMessage other, Cluster cluster) {
    @SuppressWarnings("unchecked") // Both answer one request.
    Layout<M, T, P> source = (Layout<M, T, P>) ofResponse(other);
    remove(chosen::contains, cluster);
    source.remove(each -> !chosen.contains(each), cluster);
    List<T> moving = List.copyOf(topics.apply(source.message));
    // An element of Kafka's keyed collections can be in only one of them.
    topics.apply(source.message).removeIf(topic -> true);
    for (T topic : moving) {
      topics.apply(message).stream()
          .filter(own -> isSame(own, topic, cluster))
          .findFirst()
          .ifPresentOrElse(
              own -> partitions.apply(own).addAll(partitions.apply(topic)),
              () -> topics.apply(message).add(topic));
    }
  }

  // All ids that no topic has share the empty name.
  private boolean isSame(T one, T other, Cluster cluster) {
    String topicName = nameOf(one, cluster);
    return topicName.equals(nameOf(other, cluster))
        && (!topicName.isEmpty() || id.apply(one).equals(id.apply(other)));
  }

  private String nameOf(T topic, Cluster cluster) {
    return cluster.topicName(name.apply(topic), id.apply(topic));
  }

  private static <M, T, P> Layout<M, T, P> of(
      M message,
      Function<M, Collection<T>> topics,
      Function<T, String> name,
      Function<T, Uuid> id,
      Function<T, List<P>> partitions,
      BiConsumer<T, List<P>> setPartitions,
      ToIntFunction<P> index) {
    return new Layout<>(message, topics, name, id, partitions, setPartitions, index);
  }
}
