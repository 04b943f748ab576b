package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;

class TopicsWireTest {
  private static final Uuid NO_SUCH_ID = new Uuid(7, 7);

  @WireCase(Api.CREATE_TOPICS)
  void createsTopics(Wire wire) {
    wire.call(
        create(
            false,
            configured(
                topic(wire.name("a"), 2, 1),
                "cleanup.policy",
                "compact, delete",
                "retention.ms",
                " 1000")));
    wire.call(create(false, topic(wire.name("defaults"), -1, -1)));
    wire.call(create(false, assigned(wire.name("assigned"), Map.of(1, List.of(0), 0, List.of(0)))));
    wire.awaitTopic(wire.name("a"), 2);
    wire.awaitTopic(wire.name("assigned"), 2);

    wire.call(create(true, topic(wire.name("a"), 1, 1)));
    wire.call(create(true, topic(wire.name("unborn"), 1, 1)));
    wire.call(describe(2000, wire.name("a"), wire.name("assigned"), wire.name("unborn")));
  }

  @WireCase(Api.CREATE_TOPICS)
  void refusesBadTopics(Wire wire) {
    wire.createTopic("x.y", 1);
    wire.call(
        create(
            false,
            topic(wire.name("x.y"), 1, 1),
            topic(wire.name("x_y"), 1, 1),
            topic("", 1, 1),
            topic("..", 1, 1),
            topic("a b", 1, 1),
            topic("x".repeat(250), 1, 1),
            topic("__cluster_metadata", 1, 1),
            topic(wire.name("twice"), 1, 1),
            topic(wire.name("twice"), 2, 1),
            topic(wire.name("three"), 1, 3),
            topic(wire.name("no-replica"), 1, 0),
            topic(wire.name("no-partition"), 0, 1),
            topic(wire.name("negative"), -2, -2)));
    wire.call(
        create(
            false,
            topic(wire.name("huge"), Integer.MAX_VALUE, 1),
            topic(wire.name("small"), 1, 1)));
    wire.call(
        create(
            false,
            assigned(wire.name("gap"), Map.of(1, List.of(0))),
            assigned(wire.name("stranger"), Map.of(0, List.of(5))),
            assigned(wire.name("repeat"), Map.of(0, List.of(0, 0))),
            assigned(wire.name("empty"), Map.of(0, List.of())),
            assigned(wire.name("counted"), Map.of(0, List.of(0))).setNumPartitions(1),
            assigned(wire.name("factor"), Map.of(0, List.of(0))).setReplicationFactor((short) 1)));
    wire.call(
        create(
            false,
            configured(topic(wire.name("name"), 1, 1), "retention", "1"),
            configured(topic(wire.name("value"), 1, 1), "retention.ms", "soon"),
            configured(topic(wire.name("null"), 1, 1), "retention.ms", null)));
    wire.call(create(false));
  }

  @WireCase(value = Api.METADATA, from = 13)
  void metadataLogIsNotCreatedOnFirstUse(Wire wire) {
    wire.call(MetadataWireTest.byName("__cluster_metadata").setAllowAutoTopicCreation(true));
  }

  @WireCase(Api.DELETE_TOPICS)
  void deletesByName(Wire wire) {
    String doomed = wire.createTopic("doomed", 1).name();
    String twice = wire.createTopic("twice", 1).name();
    List<String> names = List.of(doomed, twice, twice, wire.name("unknown"), "a b");
    wire.call(
        delete(
                names.stream()
                    .map(name -> target(name, Uuid.ZERO_UUID))
                    .toArray(DeleteTopicState[]::new))
            .setTopicNames(names));
    wire.awaitNoTopic(doomed);
    wire.call(describe(2000, doomed, twice));
  }

  @WireCase(value = Api.DELETE_TOPICS, from = 6)
  void deletesById(Wire wire) {
    TestTopic topic = wire.createTopic("orders", 1, "retention.ms=5000000");
    wire.call(delete(target(null, Uuid.ZERO_UUID)));
    wire.call(delete(target(topic.name(), topic.id())));
    wire.call(delete(target(null, topic.id()), target(null, topic.id())));
    wire.call(delete(target(null, topic.id()), target(topic.name(), Uuid.ZERO_UUID)));
    wire.call(delete(target(null, NO_SUCH_ID)));
    wire.call(delete(target(null, topic.id())));
    wire.awaitNoTopic(topic.name());
    wire.call(create(false, topic(topic.name(), 1, 1)));
  }

  @WireCase(Api.CREATE_PARTITIONS)
  void addsPartitions(Wire wire) {
    String name = wire.createTopic("orders", 2).name();
    for (int count : new int[] {2, 1, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
      wire.call(grow(to(name, count)));
    }
    wire.call(grow(to(wire.name("unknown"), 3), to(name, 3), to(name, 4)));
    for (List<Integer> replicas : List.<List<Integer>>of(List.of(), List.of(5), List.of(0, 0))) {
      wire.call(grow(to(name, 3).setAssignments(List.of(on(replicas)))));
    }
    wire.call(grow(to(name, 4).setAssignments(List.of(on(List.of(0))))));
    wire.call(grow(to(name, 9)).setValidateOnly(true));
    wire.call(grow(to(name, 3)));
    wire.call(grow(to(name, 4).setAssignments(List.of(on(List.of(0))))));
    wire.awaitTopic(name, 4);
    wire.call(describe(2000, name));
  }

  @WireCase(Api.DESCRIBE_TOPIC_PARTITIONS)
  void describesInPages(Wire wire) {
    String b = wire.createTopic("b", 2).name();
    String a = wire.createTopic("a", 3).name();
    wire.call(describe(2000, b, a, a, wire.name("unknown"), "a b"));
    for (int limit : new int[] {-1, 0, 2, 3, 4, 5}) {
      wire.call(describe(limit, b, a));
    }
    for (int partition : new int[] {-1, 0, 2, 3, 9}) {
      wire.call(describe(2, a, b).setCursor(cursor(a, partition)));
    }
    wire.call(describe(9, a, b).setCursor(cursor(b, 1)));
    wire.call(describe(9, a).setCursor(cursor(b, 0)));
    wire.call(describe(4).setCursor(cursor(a, 0)));
  }

  static DescribeTopicPartitionsRequestData describe(int limit, String... names) {
    return new DescribeTopicPartitionsRequestData()
        .setResponsePartitionLimit(limit)
        .setTopics(
            Stream.of(names)
                .map(name -> new DescribeTopicPartitionsRequestData.TopicRequest().setName(name))
                .toList());
  }

  private static DescribeTopicPartitionsRequestData.Cursor cursor(String topic, int partition) {
    return new DescribeTopicPartitionsRequestData.Cursor()
        .setTopicName(topic)
        .setPartitionIndex(partition);
  }

  private static CreateTopicsRequestData create(boolean validateOnly, CreatableTopic... topics) {
    CreateTopicsRequestData request = new CreateTopicsRequestData().setValidateOnly(validateOnly);
    request.topics().addAll(List.of(topics));
    return request;
  }

  private static CreatableTopic topic(String name, int partitions, int replicas) {
    return new CreatableTopic()
        .setName(name)
        .setNumPartitions(partitions)
        .setReplicationFactor((short) replicas);
  }

  private static CreatableTopic configured(CreatableTopic topic, String... pairs) {
    for (int i = 0; i < pairs.length; i += 2) {
      topic
          .configs()
          .add(
              new CreateTopicsRequestData.CreatableTopicConfig()
                  .setName(pairs[i])
                  .setValue(pairs[i + 1]));
    }
    return topic;
  }

  private static CreatableTopic assigned(String name, Map<Integer, List<Integer>> replicas) {
    CreatableTopic topic = topic(name, -1, -1);
    replicas.forEach(
        (index, nodes) ->
            topic
                .assignments()
                .add(
                    new CreateTopicsRequestData.CreatableReplicaAssignment()
                        .setPartitionIndex(index)
                        .setBrokerIds(nodes)));
    return topic;
  }

  private static DeleteTopicsRequestData delete(DeleteTopicState... targets) {
    return new DeleteTopicsRequestData().setTimeoutMs(60_000).setTopics(List.of(targets));
  }

  private static DeleteTopicState target(String name, Uuid id) {
    return new DeleteTopicState().setName(name).setTopicId(id);
  }

  private static CreatePartitionsRequestData grow(CreatePartitionsTopic... topics) {
    CreatePartitionsRequestData request = new CreatePartitionsRequestData().setTimeoutMs(60_000);
    request.topics().addAll(List.of(topics));
    return request;
  }

  private static CreatePartitionsTopic to(String name, int count) {
    return new CreatePartitionsTopic().setName(name).setCount(count).setAssignments(null);
  }

  private static CreatePartitionsRequestData.CreatePartitionsAssignment on(List<Integer> replicas) {
    return new CreatePartitionsRequestData.CreatePartitionsAssignment().setBrokerIds(replicas);
  }
}
