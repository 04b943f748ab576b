package dev.embeddedbroker.internal.trial;

import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.fault.Commit;
import dev.embeddedbroker.internal.fault.Redelivery;
import dev.embeddedbroker.internal.protocol.BatchList;
import dev.embeddedbroker.internal.schedule.Sighting;
import dev.embeddedbroker.internal.schedule.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.jspecify.annotations.Nullable;

/** Names the steps of an application's requests, and keeps count of them. */
final class Steps {
  private static final int MOST_KEPT = 10_000;

  final List<Sighting> sightings = new ArrayList<>();
  final Set<String> written = new TreeSet<>();
  private final Map<Step, Integer> counts = new HashMap<>();
  private final Cluster cluster;
  private final Redelivery redelivery;

  Steps(Cluster cluster, Redelivery redelivery) {
    this.cluster = cluster;
    this.redelivery = redelivery;
  }

  void countAnew() {
    counts.clear();
    sightings.clear();
  }

  List<Sighting> ofRequest(Call<?, ?> call, Supplier<Set<Sighting.Trait>> ofClient) {
    List<Sighting> found = new ArrayList<>();
    ApiMessage request = call.request();
    Commit commit = Commit.of(request, cluster);
    if (request instanceof ProduceRequestData produce) {
      for (var topic : produce.topicData()) {
        String name = nameOf(topic.name(), topic.topicId());
        written.add(name);
        long records =
            topic.partitionData().stream().mapToLong(data -> count(data.records())).sum();
        add(found, Step.Kind.WRITE, name, records, call, ofClient);
      }
    } else if (commit != null) {
      add(
          found,
          Step.Kind.COMMIT,
          commit.groupId(),
          redelivery.newRecordsIn(commit),
          call,
          ofClient);
    } else if (request instanceof EndTxnRequestData end && end.committed()) {
      add(found, Step.Kind.END_TRANSACTION, "", 1, call, ofClient);
    } else if (request instanceof SyncGroupRequestData sync) {
      add(found, Step.Kind.JOIN, sync.groupId(), 1, call, ofClient);
    } else if (request instanceof ConsumerGroupHeartbeatRequestData beat
        && beat.memberEpoch() == 0) {
      add(found, Step.Kind.JOIN, beat.groupId(), 1, call, ofClient);
    }
    return found;
  }

  List<Sighting> ofResponse(
      Call<?, ?> call, Outcome outcome, Supplier<Set<Sighting.Trait>> ofClient) {
    List<Sighting> found = new ArrayList<>();
    if (outcome.response() instanceof FetchResponseData fetched) {
      for (var topic : fetched.responses()) {
        long records =
            topic.partitions().stream()
                .mapToLong(
                    data ->
                        data.records() instanceof BatchList batches
                            ? batches.until() - batches.from()
                            : 0)
                .sum();
        add(found, Step.Kind.READ, nameOf(topic.topic(), topic.topicId()), records, call, ofClient);
      }
    }
    return found;
  }

  /** The partitions whose leader serves the step. */
  static List<Partition> servedBy(Step step, Call<?, ?> call, Cluster cluster) {
    return switch (step.kind()) {
      case READ, WRITE ->
          call.subject().partitions().stream()
              .filter(id -> id.topic().equals(step.name()))
              .map(cluster::partition)
              .filter(Objects::nonNull)
              .toList();
      case COMMIT, JOIN -> List.of(cluster.homeOf(InternalTopic.OFFSETS, step.name()));
      case END_TRANSACTION ->
          call.subject().transactionalIds().stream()
              .map(id -> cluster.homeOf(InternalTopic.TRANSACTIONS, id))
              .toList();
    };
  }

  private void add(
      List<Sighting> found,
      Step.Kind kind,
      String name,
      long amount,
      Call<?, ?> call,
      Supplier<Set<Sighting.Trait>> ofClient) {
    if (amount <= 0) {
      return;
    }
    Step any = new Step(kind, name, 0);
    int last = counts.merge(any, (int) amount, Integer::sum);
    Set<Sighting.Trait> traits = new HashSet<>(ofClient.get());
    if (servedBy(any, call, cluster).stream().anyMatch(each -> each.inSyncReplicas().size() > 1)) {
      traits.add(Sighting.Trait.REPLICATED);
    }
    if (!call.subject().transactionalIds().isEmpty()) {
      traits.add(Sighting.Trait.TRANSACTIONAL);
    }
    int timeout = 0;
    if (call.request() instanceof ProduceRequestData produce) {
      timeout = produce.timeoutMs();
      if (produce.acks() == -1) {
        traits.add(Sighting.Trait.ACKS_ALL);
      }
    }
    Sighting sighting = new Sighting(any.at(last - (int) amount + 1), last, traits, timeout);
    found.add(sighting);
    if (sightings.size() < MOST_KEPT) {
      sightings.add(sighting);
    }
  }

  private String nameOf(String name, Uuid id) {
    ClusterTopic byId = name.isEmpty() ? cluster.topic(id) : null;
    return byId == null ? name : byId.name();
  }

  private static int count(@Nullable BaseRecords records) {
    return records instanceof MemoryRecords sent
            && sent.sizeInBytes() >= DefaultRecordBatch.RECORD_BATCH_OVERHEAD
        ? sent.buffer().getInt(sent.buffer().position() + DefaultRecordBatch.RECORDS_COUNT_OFFSET)
        : 0;
  }
}
