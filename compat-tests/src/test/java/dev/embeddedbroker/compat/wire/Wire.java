package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.compat.support.RealKafka;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** What a script works with: one side of a comparison, at one version of one API. */
final class Wire implements AutoCloseable {
  /** A recent time that is equal on both sides. Kafka soon deletes records stamped near 1970. */
  static final long BASE_TIME = (System.currentTimeMillis() / 3_600_000 - 2) * 3_600_000;

  private static final int TIMEOUT_MILLIS = 60_000;

  private final Brokers brokers;
  private final List<String> addresses;
  private final boolean real;
  private final Api api;
  private final int version;
  private final String prefix;
  private final Transcript transcript;
  private final Set<String> names = new LinkedHashSet<>();
  private final List<Link> links = new ArrayList<>();
  private final Map<Integer, Link> linksForSetUp = new HashMap<>();
  private int defaultNode;
  private Link first;
  private Broker embedded;

  Wire(
      Brokers brokers, String bootstrapServers, boolean real, Api api, int version, String prefix) {
    this.brokers = brokers;
    this.addresses = List.of(bootstrapServers.split(","));
    this.real = real;
    this.api = api;
    this.version = version;
    this.prefix = prefix;
    this.transcript = new Transcript(prefix, addresses.stream().map(Link::port).toList());
  }

  /** The version at which requests of the case's API go out. Others go at their highest. */
  int version() {
    return version;
  }

  /** For waits that only Kafka needs. What is compared must not depend on it. */
  boolean isReal() {
    return real;
  }

  /** The embedded broker, for controls such as stopping a node; null on Kafka's side. */
  Broker embedded() {
    return embedded;
  }

  /** Real Kafka, for its controls. */
  RealKafka kafka() {
    return brokers.real();
  }

  /** A name that no other run uses, and that is equal on both sides. */
  String name(String label) {
    String name = prefix + "-" + label;
    names.add(name);
    return name;
  }

  boolean isOwn(String name) {
    return name != null && name.contains(prefix);
  }

  /** Sends connections that are opened from now on to that node, and not to node 0. */
  void defaultNode(int node) {
    defaultNode = node;
  }

  /** The default connection. */
  Link link() {
    if (first == null) {
      first = connect();
    }
    return first;
  }

  /** A further connection. */
  Link connect() {
    return connect(defaultNode);
  }

  Link connect(int node) {
    Link link = connectBare(node);
    brokers.logIn(link);
    return link;
  }

  /** A connection on which nothing has been sent, not even a login. */
  Link connectBare(int node) {
    Link link =
        Link.open(
            brokers,
            addresses.get(node),
            request -> request.apiKey() == api.key() ? version : Advertised.highest(request),
            transcript);
    links.add(link);
    return link;
  }

  /** See {@link Link#call(ApiMessage)}. This and the next ones use the default connection. */
  <R extends ApiMessage> R call(ApiMessage request) {
    return link().call(request);
  }

  <R extends ApiMessage> R call(ApiMessage request, int atVersion) {
    return link().call(request, atVersion);
  }

  void callForOwnEntries(ApiMessage request) {
    link().callForOwnEntries(request);
  }

  <R extends ApiMessage> R quietly(ApiMessage request, int atVersion) {
    return link().quietly(request, atVersion);
  }

  <R extends ApiMessage> R quietly(ApiMessage request) {
    return link().quietly(request);
  }

  <R extends ApiMessage> R settle(ApiMessage request, Predicate<R> done) {
    return link().settle(request, done);
  }

  <R extends ApiMessage> R eventually(ApiMessage request, Predicate<R> done) {
    return link().eventually(request, done);
  }

  /** Compares any value: a message, a list, a map, bytes, records or a scalar. */
  void compare(String label, Object value) {
    transcript.note(label, value);
  }

  /** From now on, the partitions that share groups assign are numbered as they appear. */
  void renameSharedPartitions() {
    transcript.renameSharedPartitions();
  }

  /** Creates a topic under {@link #name}, uncompared, and waits until it is served. */
  TestTopic createTopic(String label, int partitions, String... configs) {
    return create(
        new CreateTopicsRequestData.CreatableTopic()
            .setName(name(label))
            .setNumPartitions(partitions)
            .setReplicationFactor((short) 1),
        partitions,
        configs);
  }

  /** The same, with the replicas of each partition. A config is "name=value". */
  TestTopic createTopic(String label, List<List<Integer>> replicas, String... configs) {
    var topic =
        new CreateTopicsRequestData.CreatableTopic()
            .setName(name(label))
            .setNumPartitions(-1)
            .setReplicationFactor((short) -1);
    for (int index = 0; index < replicas.size(); index++) {
      topic
          .assignments()
          .add(
              new CreateTopicsRequestData.CreatableReplicaAssignment()
                  .setPartitionIndex(index)
                  .setBrokerIds(replicas.get(index)));
    }
    return create(topic, replicas.size(), configs);
  }

  /** Waits until every node knows that many partitions, and their leaders serve them. */
  TestTopic awaitTopic(String name, int partitions) {
    MetadataResponseData.MetadataResponseTopic topic = null;
    for (int node = 0; node < addresses.size(); node++) {
      topic =
          awaitMetadata(
              node,
              name,
              seen ->
                  seen.errorCode() == 0
                      && seen.partitions().size() == partitions
                      && seen.partitions().stream()
                          .allMatch(partition -> partition.leaderId() >= 0));
    }
    for (var partition : topic.partitions()) {
      var latest =
          new ListOffsetsRequestData.ListOffsetsPartition()
              .setPartitionIndex(partition.partitionIndex())
              .setTimestamp(-1);
      setUpLink(partition.leaderId())
          .settle(
              new ListOffsetsRequestData()
                  .setReplicaId(-1)
                  .setTopics(
                      List.of(
                          new ListOffsetsRequestData.ListOffsetsTopic()
                              .setName(name)
                              .setPartitions(List.of(latest)))),
              (ListOffsetsResponseData response) ->
                  response.topics().get(0).partitions().get(0).errorCode() == 0);
    }
    awaitCoordinatorsMetadata();
    transcript.introduce(topic.topicId());
    return new TestTopic(name, topic.topicId());
  }

  /** Waits until no node knows the topic. */
  void awaitNoTopic(String name) {
    for (int node = 0; node < addresses.size(); node++) {
      awaitMetadata(
          node, name, seen -> seen.errorCode() == Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
    }
    awaitCoordinatorsMetadata();
  }

  /** Returns {@link #name} once that group's coordinator is ready. */
  String group(String label) {
    awaitGroupCoordinator(name(label));
    return name(label);
  }

  /** Returns {@link #name} once that transactional id's coordinator is ready. */
  String transactionalId(String label) {
    awaitTransactionCoordinator(name(label));
    return name(label);
  }

  /** Waits until the coordinator has loaded, and returns its node id. */
  int awaitGroupCoordinator(String groupId) {
    int node = findCoordinator(0, groupId);
    if (real) {
      setUpLink(node)
          .settle(
              new DescribeGroupsRequestData().setGroups(List.of(groupId)),
              (DescribeGroupsResponseData response) ->
                  isLoaded(response.groups().get(0).errorCode()));
    }
    return node;
  }

  int awaitTransactionCoordinator(String transactionalId) {
    int node = findCoordinator(1, transactionalId);
    if (real) {
      setUpLink(node)
          .settle(
              new DescribeTransactionsRequestData().setTransactionalIds(List.of(transactionalId)),
              (DescribeTransactionsResponseData response) ->
                  isLoaded(response.transactionStates().get(0).errorCode()));
    }
    return node;
  }

  Transcript transcript() {
    return transcript;
  }

  void control(Broker broker) {
    embedded = broker;
  }

  @Override
  public void close() {
    try {
      if (real && brokers.real().outlivesTests() && !names.isEmpty()) {
        var delete =
            new DeleteTopicsRequestData()
                .setTimeoutMs(TIMEOUT_MILLIS)
                .setTopicNames(List.copyOf(names));
        setUpLink(0).quietly(delete, 5);
      }
    } finally {
      links.forEach(Link::close);
    }
  }

  private TestTopic create(
      CreateTopicsRequestData.CreatableTopic topic, int partitions, String... configs) {
    for (String config : configs) {
      String[] parts = config.split("=", 2);
      topic
          .configs()
          .add(
              new CreateTopicsRequestData.CreatableTopicConfig()
                  .setName(parts[0])
                  .setValue(parts[1]));
    }
    CreateTopicsRequestData request = new CreateTopicsRequestData().setTimeoutMs(TIMEOUT_MILLIS);
    request.topics().add(topic);
    CreateTopicsResponseData response = setUpLink(0).quietly(request, Advertised.highest(request));
    assertThat(response.topics().find(topic.name()).errorCode()).as("%s", response).isZero();
    return awaitTopic(topic.name(), partitions);
  }

  private void awaitCoordinatorsMetadata() {
    if (real) {
      MetadataBarrier.pass(IntStream.range(0, addresses.size()).mapToObj(this::setUpLink).toList());
    }
  }

  private MetadataResponseData.MetadataResponseTopic awaitMetadata(
      int node, String name, Predicate<MetadataResponseData.MetadataResponseTopic> done) {
    var request =
        new MetadataRequestData()
            .setAllowAutoTopicCreation(false)
            .setTopics(List.of(new MetadataRequestData.MetadataRequestTopic().setName(name)));
    return setUpLink(node)
        .settle(request, (MetadataResponseData response) -> done.test(response.topics().find(name)))
        .topics()
        .find(name);
  }

  private int findCoordinator(int keyType, String key) {
    var request =
        new FindCoordinatorRequestData()
            .setKeyType((byte) keyType)
            .setCoordinatorKeys(List.of(key));
    return setUpLink(0)
        .settle(
            request,
            (FindCoordinatorResponseData response) ->
                response.coordinators().get(0).errorCode() == 0)
        .coordinators()
        .get(0)
        .nodeId();
  }

  private static boolean isLoaded(short code) {
    return !Set.of(
            Errors.COORDINATOR_LOAD_IN_PROGRESS,
            Errors.COORDINATOR_NOT_AVAILABLE,
            Errors.NOT_COORDINATOR)
        .contains(Errors.forCode(code));
  }

  // Apart from the script's connections, on which a request may be parked.
  private Link setUpLink(int node) {
    return linksForSetUp.computeIfAbsent(node, this::connect);
  }
}
