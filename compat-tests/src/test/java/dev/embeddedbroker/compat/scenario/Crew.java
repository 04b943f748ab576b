package dev.embeddedbroker.compat.scenario;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * The members of one group. The test's own thread polls them in turn, so nothing happens to a
 * member between two of the test's lines.
 */
final class Crew {
  final String group;
  final List<Worker> workers = new ArrayList<>();

  /** Each partition that was given to a member while another still had it. */
  final List<TopicPartition> ownedTwice = new ArrayList<>();

  /** The time between two rounds of polls. */
  Duration pace = Duration.ofMillis(5);

  private final Scene scene;
  private final Assignor assignor;
  private final List<String> topics;
  private int hired;

  Crew(Scene scene, String group, Assignor assignor, String... topics) {
    this.scene = scene;
    this.group = scene.name(group);
    this.assignor = assignor;
    this.topics = List.of(topics);
  }

  /** Adds a member that subscribes to the crew's topics. Settings are name-value pairs. */
  Worker join(Object... settings) {
    return joinWith(assignor, settings);
  }

  Worker joinWith(Assignor own, Object... settings) {
    Worker worker = hire(own, settings);
    worker.consumer.subscribe(topics, worker);
    return worker;
  }

  List<Worker> joinAll(int count, Object... settings) {
    return IntStream.range(0, count).mapToObj(index -> join(settings)).toList();
  }

  /** Adds a consumer that has yet to subscribe. */
  Worker hire(Assignor own, Object... settings) {
    String name = "worker-" + hired++;
    List<Object> all =
        new ArrayList<>(
            List.of(
                "group.id",
                group,
                "client.id",
                group + "-" + name,
                "group.protocol",
                own.protocol,
                own.setting,
                own.value,
                "enable.metrics.push",
                false,
                "metric.reporters",
                "",
                "retry.backoff.ms",
                10));
    all.addAll(List.of(settings));
    Worker worker = new Worker(this, group + "-" + name, scene.consumer(all.toArray()));
    workers.add(worker);
    return worker;
  }

  void leave(Worker worker) {
    workers.remove(worker);
    worker.consumer.close();
  }

  void setGroupConfig(String name, int value) {
    var resource = new ConfigResource(ConfigResource.Type.GROUP, group);
    var change =
        new AlterConfigOp(new ConfigEntry(name, Integer.toString(value)), AlterConfigOp.OpType.SET);
    Scene.get(scene.admin().incrementalAlterConfigs(Map.of(resource, List.of(change))).all());
    Scene.waitUntil(
        () ->
            Scene.get(scene.admin().describeConfigs(List.of(resource)).all())
                .get(resource)
                .get(name)
                .value()
                .equals(change.configEntry().value()));
  }

  void poll() {
    workers.stream().filter(worker -> !worker.stalled).forEach(Worker::poll);
  }

  void pollUntil(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(pace)
        .atMost(Scene.PATIENCE)
        .until(
            () -> {
              poll();
              return condition.call();
            });
  }

  /** Polls until the group is stable, and the workers own that many partitions as it says. */
  void settle(int partitions) {
    pollUntil(
        () ->
            workers.stream().mapToInt(worker -> worker.owned.size()).sum() == partitions
                && isStable());
  }

  ConsumerGroupDescription describe() {
    return Scene.get(scene.admin().describeConsumerGroups(List.of(group)).all()).get(group);
  }

  /** Each member's partitions as the broker has them, by client id. */
  Map<String, Set<TopicPartition>> assignments() {
    return assignmentsIn(describe());
  }

  List<String> received() {
    return workers.stream().flatMap(worker -> worker.received().stream()).toList();
  }

  void noteAssigned(Worker owner, Collection<TopicPartition> partitions) {
    for (Worker other : workers) {
      if (other != owner) {
        partitions.stream().filter(other.owned::contains).forEach(ownedTwice::add);
      }
    }
  }

  private boolean isStable() {
    ConsumerGroupDescription description;
    try {
      description = describe();
    } catch (GroupIdNotFoundException e) {
      // No member has arrived yet, or the group changed type between the admin client's two
      // requests.
      return false;
    }
    return description.groupState() == GroupState.STABLE
        && assignmentsIn(description)
            .equals(
                workers.stream()
                    .collect(Collectors.toMap(worker -> worker.name, worker -> worker.owned)))
        && description.members().stream().allMatch(this::knowsItsEpoch);
  }

  // A consumer group is stable once a classic member has joined, before that member has synced. A
  // cooperative one owns the same meanwhile, and if it closes then it reports its partitions lost.
  private boolean knowsItsEpoch(MemberDescription member) {
    return member.memberEpoch().isEmpty()
        || workers.stream()
            .filter(worker -> worker.name.equals(member.clientId()))
            .allMatch(
                worker ->
                    worker.consumer.groupMetadata().generationId() == member.memberEpoch().get());
  }

  private static Map<String, Set<TopicPartition>> assignmentsIn(
      ConsumerGroupDescription description) {
    Map<String, Set<TopicPartition>> assignments = new HashMap<>();
    description
        .members()
        .forEach(
            member -> assignments.put(member.clientId(), member.assignment().topicPartitions()));
    return assignments;
  }
}
