package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.remote.RemoteRecords;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.TopologyDescription;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;

/** One Kafka Streams application of a context, across its instances. */
final class StreamsApplication implements StreamsBuilderFactoryBean.Listener {
  private static final String THREAD = "-StreamThread-";

  private final Broker broker;
  private final String address;
  private final StreamsBuilderFactoryBean factory;
  private volatile @Nullable KafkaStreams latest;
  private volatile List<String> clientIdPrefixes = List.of();
  private volatile boolean awaitsStart;
  private long recordsWhenEmptied;

  StreamsApplication(Broker broker, StreamsBuilderFactoryBean factory) {
    this.broker = broker;
    this.address = broker.bootstrapServers();
    this.factory = factory;
  }

  @Override
  public void streamsAdded(String beanName, KafkaStreams streams) {
    if (!ListenerContainers.uses(address, config())) {
      return;
    }
    latest = streams;
    clientIdPrefixes =
        streams.metadataForLocalThreads().stream()
            .map(thread -> thread.threadName().replaceFirst(THREAD + "\\d+$", THREAD))
            .toList();
    // Unlike a consumer, Streams starts from the earliest record unless it is told otherwise.
    awaitsStart |=
        config().entrySet().stream()
            .anyMatch(
                setting ->
                    setting.getKey().toString().endsWith("auto.offset.reset")
                        && setting.getValue().equals("latest"));
  }

  void awaitReady() {
    KafkaStreams streams = latest;
    if (streams != null && awaitsStart) {
      awaitsStart = false;
      TestHooks.of(broker)
          .idle()
          .until(
              () ->
                  streams.state() != KafkaStreams.State.CREATED
                      && streams.state() != KafkaStreams.State.REBALANCING);
      Group group = broker.group(id());
      if (streams.state() == KafkaStreams.State.RUNNING && !clientIdPrefixes.isEmpty()) {
        group.awaitStable(group.members().size());
      }
    }
  }

  boolean hasStopped() {
    KafkaStreams streams = latest;
    return streams != null && !streams.state().isRunningOrRebalancing();
  }

  /** Whether it has stores, and has read or logged anything since they were last empty. */
  boolean mayHaveState() {
    if (latest == null || (changelogs().isEmpty() && description().globalStores().isEmpty())) {
      return false;
    }
    return records() != recordsWhenEmptied
        || sources().anyMatch(source -> source.topicPattern() != null);
  }

  /** Returns whether it was running. */
  boolean stop() {
    KafkaStreams streams = factory.getKafkaStreams();
    awaitsStart = streams != null && streams.state().isRunningOrRebalancing();
    boolean wasRunning = factory.isRunning();
    factory.stop();
    removeStoppedMembers();
    return wasRunning;
  }

  void deleteState() {
    Objects.requireNonNull(latest).cleanUp();
    if (broker instanceof RemoteBroker remote) {
      // Kafka deletes no record of a compacted topic. Streams makes them anew.
      RemoteRecords.deleteTopics(remote, changelogs());
    }
    recordsWhenEmptied = records();
  }

  void start() {
    factory.start();
  }

  /** Streams does not leave its group as it closes, and its successor would wait for a session. */
  void removeStoppedMembers() {
    if (latest == null || factory.isRunning()) {
      return;
    }
    Group group = broker.group(id());
    List<Member> stopped =
        group.members().stream()
            .filter(member -> clientIdPrefixes.stream().anyMatch(member.clientId()::startsWith))
            .toList();
    if (!(broker instanceof RemoteBroker remote)) {
      stopped.forEach(group::evict);
    } else if (!stopped.isEmpty()) {
      RemoteRecords.removeMembers(remote, id());
    }
  }

  private long records() {
    return Stream.concat(
            sources()
                .map(TopologyDescription.Source::topicSet)
                .filter(Objects::nonNull)
                .flatMap(topics -> topics.stream()),
            changelogs().stream())
        .map(broker::topic)
        .filter(Topic::exists)
        .flatMap(topic -> topic.endOffsets().values().stream())
        .mapToLong(Long::longValue)
        .sum();
  }

  private List<String> changelogs() {
    List<String> names = new ArrayList<>();
    nodes()
        .filter(TopologyDescription.Processor.class::isInstance)
        .flatMap(node -> ((TopologyDescription.Processor) node).stores().stream())
        .distinct()
        .forEach(store -> names.add(id() + "-" + store + "-changelog"));
    return names;
  }

  private Stream<TopologyDescription.Source> sources() {
    return Stream.concat(
        nodes()
            .filter(TopologyDescription.Source.class::isInstance)
            .map(TopologyDescription.Source.class::cast),
        description().globalStores().stream().map(TopologyDescription.GlobalStore::source));
  }

  private Stream<TopologyDescription.Node> nodes() {
    return description().subtopologies().stream().flatMap(part -> part.nodes().stream());
  }

  private TopologyDescription description() {
    return Objects.requireNonNull(factory.getTopology()).describe();
  }

  private String id() {
    return String.valueOf(config().get("application.id"));
  }

  private Properties config() {
    return Objects.requireNonNull(factory.getStreamsConfiguration());
  }
}
