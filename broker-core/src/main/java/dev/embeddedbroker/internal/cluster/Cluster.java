package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.Ids;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** The nodes and topics, and the one way to append to a partition. */
public final class Cluster {
  private final String id = Ids.randomUuid().toString();
  private final List<ClusterNode> nodes;
  private final Configs configs;
  private final BrokerTime time;
  private final Map<String, ClusterTopic> byName = new LinkedHashMap<>();
  private final Map<Uuid, ClusterTopic> byId = new HashMap<>();
  private final List<ClusterListener> listeners = new CopyOnWriteArrayList<>();
  private final Map<String, String> byMetricName = new HashMap<>();
  private final Map<InternalTopic, Integer> homes = new EnumMap<>(InternalTopic.class);
  private final Placement placement;
  private final Capacity capacity;
  private @Nullable ReplicationWaits waits;
  private long appends;

  public Cluster(List<ClusterNode> nodes, Configs configs, BrokerTime time) {
    this.nodes = List.copyOf(nodes);
    this.configs = configs;
    this.time = time;
    this.placement = new Placement(this.nodes);
    this.capacity = new Capacity(this, configs.limits(), time);
    listeners.add(capacity);
  }

  public void addListener(ClusterListener listener) {
    listeners.add(listener);
  }

  public String id() {
    return id;
  }

  public List<ClusterNode> nodes() {
    return nodes;
  }

  public List<ClusterNode> runningNodes() {
    return nodes.stream().filter(ClusterNode::isRunning).toList();
  }

  public @Nullable ClusterNode node(int nodeId) {
    return nodeId >= 0 && nodeId < nodes.size() ? nodes.get(nodeId) : null;
  }

  public boolean isRunning(int nodeId) {
    ClusterNode node = node(nodeId);
    return node != null && node.isRunning();
  }

  public Collection<ClusterTopic> topics() {
    return Collections.unmodifiableCollection(byName.values());
  }

  public @Nullable ClusterTopic topic(String name) {
    return byName.get(name);
  }

  public @Nullable ClusterTopic topic(Uuid topicId) {
    return byId.get(topicId);
  }

  /** Older versions of a message name a topic, and newer ones leave the name empty for its id. */
  public @Nullable ClusterTopic topic(String name, Uuid topicId) {
    return name.isEmpty() ? topic(topicId) : topic(name);
  }

  /** As {@link #topic(String, Uuid)}. The name stays empty if no topic has that id. */
  public String topicName(String name, Uuid topicId) {
    ClusterTopic topic = name.isEmpty() ? topic(topicId) : null;
    return topic == null ? name : topic.name();
  }

  public @Nullable Partition partition(String topicName, int index) {
    ClusterTopic topic = byName.get(topicName);
    return topic == null ? null : topic.partition(index);
  }

  public @Nullable Partition partition(PartitionId partitionId) {
    return partition(partitionId.topic(), partitionId.partition());
  }

  /** Creates a topic on first use, shaped by the broker's configs. */
  public ClusterTopic autoCreateTopic(String name) {
    Settings broker = configs.broker();
    InternalTopic internal = InternalTopic.named(name);
    ClusterTopic topic =
        internal == null
            ? createTopic(
                name,
                place(broker.getInt("num.partitions"), broker.getInt("default.replication.factor")),
                Map.of())
            : createTopic(
                name,
                placement.choose(internal.partitions(broker), internal.replicationFactor(broker)),
                internal.config(broker));
    for (ClusterListener listener : listeners) {
      listener.topicAutoCreated(topic);
    }
    return topic;
  }

  /** Creates a topic with one partition for each list of replicas. */
  public ClusterTopic createTopic(
      String name, List<List<Integer>> replicas, Map<String, String> config) {
    checkNewName(name);
    InternalTopic internal = InternalTopic.named(name);
    if (internal == null) {
      capacity.requireRoomForPartitions(replicas.size());
    } else {
      homes.put(internal, replicas.size());
    }
    ClusterTopic topic = new ClusterTopic(name, Ids.randomUuid(), configs.topic(name));
    configs.setTopicOverrides(name, config);
    grow(topic, replicas);
    byName.put(name, topic);
    byId.put(topic.id(), topic);
    byMetricName.put(TopicNames.metricName(name), name);
    listeners.forEach(listener -> listener.topicCreated(topic));
    return topic;
  }

  public void addPartitions(ClusterTopic topic, List<List<Integer>> replicas) {
    capacity.requireRoomForPartitions(replicas.size());
    grow(topic, replicas);
    listeners.forEach(listener -> listener.partitionsAdded(topic));
  }

  public void deleteTopic(ClusterTopic topic) {
    byName.remove(topic.name());
    byId.remove(topic.id());
    byMetricName.remove(TopicNames.metricName(topic.name()));
    configs.setTopicOverrides(topic.name(), Map.of());
    listeners.forEach(listener -> listener.topicDeleted(topic));
  }

  /** Chooses replicas for new partitions, so that leaders are spread over the nodes. */
  public List<List<Integer>> place(int partitions, int replicationFactor) {
    capacity.requireRoomForPartitions(partitions);
    return placement.choose(partitions, replicationFactor);
  }

  public Capacity capacity() {
    return capacity;
  }

  public Placement placement() {
    return placement;
  }

  public List<Integer> offlineReplicas(Partition partition) {
    return partition.replicas().stream().filter(replica -> !isRunning(replica)).toList();
  }

  /** Refuses a name that a new topic cannot have. */
  public void checkNewName(String name) {
    if (byName.containsKey(name)) {
      throw new Refusal(ErrorCode.TOPIC_ALREADY_EXISTS, "Topic '" + name + "' already exists.");
    }
    TopicNames.check(name);
    if (name.equals(TopicNames.METADATA_LOG)) {
      throw TopicNames.reserved();
    }
    String twin = byMetricName.get(TopicNames.metricName(name));
    if (twin != null) {
      throw new Refusal(
          ErrorCode.INVALID_TOPIC_EXCEPTION,
          "Topic '" + name + "' collides with existing topic: " + twin);
    }
  }

  /**
   * The partition of an internal topic that holds a key's state. The topic is made on first use. As
   * in a running Kafka, no key moves to a partition that is added later.
   */
  public Partition homeOf(InternalTopic internal, String key) {
    ClusterTopic topic = byName.get(internal.topicName());
    List<Partition> partitions =
        (topic != null ? topic : autoCreateTopic(internal.topicName())).partitions();
    int hash = key.hashCode();
    int count = Objects.requireNonNull(homes.get(internal));
    return partitions.get((hash == Integer.MIN_VALUE ? 0 : Math.abs(hash)) % count);
  }

  /** Appends a coordinator's record, unless too few nodes run for its topic to be created. */
  public void writeState(InternalTopic internal, String key, byte[] batch) {
    if (byName.containsKey(internal.topicName())
        || runningNodes().size() >= internal.replicationFactor(configs.broker())) {
      append(homeOf(internal, key), ownBatch(batch));
    }
  }

  /** Refuses a request for the key that has come to a node other than its coordinator. */
  public void requireCoordinator(InternalTopic internal, String key, int nodeId) {
    if (homeOf(internal, key).leader() != nodeId) {
      throw new Refusal(ErrorCode.NOT_COORDINATOR);
    }
  }

  /** Also refuses a change that too few replicas of the key's partition would have. */
  public void requireCoordinatorToWrite(InternalTopic internal, String key, int nodeId) {
    requireCoordinator(internal, key, nodeId);
    if (homeOf(internal, key).lacksInSyncReplicas()) {
      throw new Refusal(ErrorCode.COORDINATOR_NOT_AVAILABLE);
    }
  }

  /**
   * Wraps a batch that the broker writes itself, so that there is no other clock to correct for.
   */
  public Batch ownBatch(byte[] bytes) {
    return new Batch(bytes, appends++, 0);
  }

  /** The {@link Batch#arrival()} of the next batch. */
  public long arrivals() {
    return appends;
  }

  /** Wraps the bytes of a producer's batch that arrives now. */
  public Batch arriving(byte[] bytes) {
    return new Batch(bytes, appends++, time.offset());
  }

  /** Gives the batch its offsets, stores it, and tells the listeners. */
  public void append(Partition partition, Batch batch) {
    // A coordinator's own state stays readable: it is refused a write when it lacks replicas.
    if (partition.replicatedTo().isPresent()
        || (!partition.topic().isInternal() && partition.lacksInSyncReplicas())) {
      partition.log().holdWatermark();
    }
    partition.log().append(batch, partition.leaderEpoch(), time.now());
    for (ClusterListener listener : listeners) {
      listener.appended(partition, batch);
    }
  }

  /** A config has changed, which may have lowered the minimum of in-sync replicas. */
  public void configChanged() {
    topics().forEach(topic -> topic.partitions().forEach(this::releaseWatermarkIfSafe));
  }

  public ReplicationWaits replicationWaits() {
    if (waits == null) {
      waits = new ReplicationWaits(time);
      listeners.add(waits);
    }
    return waits;
  }

  /** Whether a node is stopped, has crashed or is paused. */
  public boolean isDegraded() {
    return !nodes.stream().allMatch(ClusterNode::follows);
  }

  /**
   * Replicas that left under another minimum may lack committed records under this one (KIP-966).
   */
  public void clearEligibleLeaders(Collection<ClusterTopic> changed) {
    changed.forEach(
        topic ->
            topic
                .partitions()
                .forEach(partition -> partition.setInSync(partition.inSyncReplicas(), List.of())));
  }

  void releaseWatermarkIfSafe(Partition partition) {
    if (!partition.hasLog()
        || !partition.log().isWatermarkHeld()
        || partition.lacksInSyncReplicas()) {
      return;
    }
    PartitionLog log = partition.log();
    partition.replicatedTo().ifPresentOrElse(log::holdWatermarkAt, log::releaseWatermark);
    tell(listener -> listener.watermarkReleased(partition));
  }

  void tell(Consumer<ClusterListener> news) {
    listeners.forEach(news);
  }

  void removing(Partition partition, List<Batch> batches) {
    listeners.forEach(listener -> listener.removing(partition, batches));
  }

  void leaderChanged(Partition partition) {
    listeners.forEach(listener -> listener.leaderChanged(partition));
  }

  private void grow(ClusterTopic topic, List<List<Integer>> partitions) {
    capacity.partitionsAdded(partitions.size());
    for (List<Integer> replicas : partitions) {
      List<Integer> running = replicas.stream().filter(this::isRunning).toList();
      Partition partition =
          new Partition(this, topic, topic.partitions().size(), replicas, running);
      topic.add(partition);
      for (int replica : replicas) {
        if (replica != partition.leader() && !nodes.get(replica).follows()) {
          partition.copies().stopFollowing(replica);
        }
      }
    }
  }
}
