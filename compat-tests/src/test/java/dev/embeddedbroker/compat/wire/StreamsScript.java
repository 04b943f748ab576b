package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.StreamsGroupDescribeRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.CopartitionGroup;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.KeyValue;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TaskIds;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TopicInfo;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Topology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;

/** The requests of a script about one streams group. Its topology counts the topic "orders". */
final class StreamsScript {
  private static final int LONG_TIMEOUT = 300_000;
  private static final int OFFSETS_PARTITIONS = 50;
  private static final int PROBE_INTERVAL = 77;

  /** For the requests that are the same in a consumer group. */
  final ConsumerScript common;

  final String group;
  final String orders;
  List<Subtopology> topology;
  private final Wire wire;
  private int neighbours;

  StreamsScript(Wire wire, int partitions) {
    this.wire = wire;
    this.common = new ConsumerScript(wire, partitions);
    this.group = common.group;
    this.orders = common.topic.name();
    this.topology = List.of(reading("0", orders));
    awaitTopic(orders, partitions);
  }

  /** Gives the topology a store, whose changelog exists. */
  StreamsScript stateful(int partitions) {
    createTopic("changelog", partitions);
    topology.get(0).setStateChangelogTopics(List.of(internal("changelog", 0)));
    return this;
  }

  static Subtopology reading(String id, String... topics) {
    return new Subtopology().setSubtopologyId(id).setSourceTopics(List.of(topics));
  }

  Subtopology rereading(String id, TopicInfo... topics) {
    return reading(id).setRepartitionSourceTopics(List.of(topics));
  }

  TopicInfo internal(String label, int partitions) {
    return new TopicInfo().setName(wire.name(label)).setPartitions(partitions);
  }

  List<String> names(String... labels) {
    return Stream.of(labels).map(wire::name).toList();
  }

  /** Joins all that the subtopology reads. */
  static Subtopology joined(Subtopology subtopology) {
    return subtopology.setCopartitionGroups(
        List.of(
            new CopartitionGroup()
                .setSourceTopics(indexes(subtopology.sourceTopics()))
                .setRepartitionSourceTopics(indexes(subtopology.repartitionSourceTopics()))));
  }

  static KeyValue pair(String key, String value) {
    return new KeyValue().setKey(key).setValue(value);
  }

  static List<TaskIds> tasks(String subtopology, Integer... partitions) {
    return List.of(new TaskIds().setSubtopologyId(subtopology).setPartitions(List.of(partitions)));
  }

  StreamsGroupHeartbeatRequestData join(String member) {
    return joinWith(member, topology.toArray(Subtopology[]::new));
  }

  StreamsGroupHeartbeatRequestData joinWith(String member, Subtopology... subtopologies) {
    return owning(member, 0)
        .setRebalanceTimeoutMs(LONG_TIMEOUT)
        .setProcessId("process-" + member)
        .setTopology(new Topology().setSubtopologies(List.of(subtopologies)));
  }

  StreamsGroupHeartbeatRequestData beat(String member, int epoch) {
    return new StreamsGroupHeartbeatRequestData()
        .setGroupId(group)
        .setMemberId(member)
        .setMemberEpoch(epoch);
  }

  /** A heartbeat with those active tasks of subtopology 0. */
  StreamsGroupHeartbeatRequestData owning(String member, int epoch, Integer... partitions) {
    return beat(member, epoch)
        .setActiveTasks(partitions.length == 0 ? List.of() : tasks("0", partitions))
        .setStandbyTasks(List.of())
        .setWarmupTasks(List.of());
  }

  StreamsGroupDescribeRequestData describeRequest() {
    return new StreamsGroupDescribeRequestData().setGroupIds(List.of(group));
  }

  void describe() {
    wire.call(describeRequest());
  }

  /**
   * A new group id with the same partition of {@code __consumer_offsets}, and so the same view of
   * topics.
   */
  String neighbour() {
    String id;
    do {
      id = wire.name("n" + neighbours++);
    } while (homeOf(id) != homeOf(group));
    return id;
  }

  String createTopic(String label, int partitions) {
    String name = wire.createTopic(label, partitions).name();
    awaitTopic(name, partitions);
    return name;
  }

  /**
   * Waits until the coordinator, which in Kafka hears of topics last, sees that many partitions; 0
   * for no topic.
   */
  void awaitTopic(String name, int partitions) {
    wire.settle(
        joinWith("probe", reading("0", name)).setGroupId(neighbour()),
        (StreamsGroupHeartbeatResponseData r) ->
            r.activeTasks().stream().mapToInt(ids -> ids.partitions().size()).sum() == partitions);
  }

  private static int homeOf(String groupId) {
    return org.apache.kafka.common.utils.Utils.abs(groupId.hashCode()) % OFFSETS_PARTITIONS;
  }

  /** Sets a group config, and waits until the coordinator applies it. */
  void configure(String name, Object value) {
    alter(group, name, value);
    // Kafka applies changes in order, and nothing but a heartbeat shows that it has.
    String probe = neighbour();
    alter(probe, "streams.heartbeat.interval.ms", PROBE_INTERVAL);
    wire.settle(
        joinWith("probe", reading("0", orders)).setGroupId(probe),
        (StreamsGroupHeartbeatResponseData r) -> r.heartbeatIntervalMs() == PROBE_INTERVAL);
  }

  private void alter(String groupId, String name, Object value) {
    var resource =
        new AlterConfigsResource()
            .setResourceType(ConfigResource.Type.GROUP.id())
            .setResourceName(groupId);
    resource.configs().add(new AlterableConfig().setName(name).setValue(value.toString()));
    var request = new IncrementalAlterConfigsRequestData();
    request.resources().add(resource);
    IncrementalAlterConfigsResponseData response = wire.quietly(request);
    assertThat(response.responses().get(0).errorCode()).isZero();
  }

  private static List<Short> indexes(List<?> list) {
    return IntStream.range(0, list.size()).mapToObj(index -> (short) index).toList();
  }

  /** A member that remembers what it was told. */
  final class Client {
    final String id;
    int epoch;
    private int endpointEpoch;
    private List<TaskIds> active = List.of();
    private List<TaskIds> standby = List.of();

    Client(StreamsGroupHeartbeatRequestData join) {
      this.id = join.memberId();
      send(join);
    }

    /** Says that it runs what it was last given. */
    void acknowledge() {
      send(owning(id, epoch).setActiveTasks(active).setStandbyTasks(standby));
    }

    void beatSilently() {
      send(beat(id, epoch));
    }

    private void send(StreamsGroupHeartbeatRequestData request) {
      StreamsGroupHeartbeatResponseData response =
          wire.call(request.setEndpointInformationEpoch(endpointEpoch));
      assertThat(response.errorCode()).as(response.errorMessage()).isZero();
      epoch = response.memberEpoch();
      endpointEpoch = response.endpointInformationEpoch();
      if (response.activeTasks() != null) {
        active = echo(response.activeTasks());
        standby = echo(response.standbyTasks());
      }
    }

    private static List<TaskIds> echo(List<StreamsGroupHeartbeatResponseData.TaskIds> given) {
      return given.stream()
          .map(
              ids ->
                  new TaskIds()
                      .setSubtopologyId(ids.subtopologyId())
                      .setPartitions(ids.partitions()))
          .sorted(Comparator.comparing(TaskIds::subtopologyId))
          .toList();
    }
  }
}
