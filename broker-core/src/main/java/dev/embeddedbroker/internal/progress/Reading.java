package dev.embeddedbroker.internal.progress;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.fetch.Fetches;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.time.SimulatedTime;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import dev.embeddedbroker.internal.shared.wait.HandedOnWork;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;

/**
 * Reads from requests and their answers what {@link LoneReaders} and {@link UnreadRecords} keep.
 */
final class Reading {
  private final Set<Peer> ofMembers = new HashSet<>();
  private final Cluster cluster;
  private final Positions positions;
  private final LoneReaders readers;
  private final UnreadRecords unread;
  private final HandedOnWork handedOn;

  Reading(
      Cluster cluster,
      Positions positions,
      LoneReaders readers,
      UnreadRecords unread,
      HandedOnWork handedOn) {
    this.handedOn = handedOn;
    this.cluster = cluster;
    this.positions = positions;
    this.readers = readers;
    this.unread = unread;
  }

  void arrived(Call<?, ?> call) {
    if (call.api() == Api.FETCH) {
      fetched(call, (FetchRequestData) call.request());
    } else if (call.api() == Api.PRODUCE) {
      Backlog.Sender sender = new Backlog.Sender(call.caller().clientId());
      call.subject().partitions().forEach(id -> unread.writing(id, sender));
    } else if (call.api() == Api.OFFSET_COMMIT) {
      committed(call.caller(), (OffsetCommitRequestData) call.request());
    }
  }

  void served(Call<?, ?> call, Outcome outcome) {
    if (call.api() == Api.SHARE_FETCH) {
      call.subject().partitions().forEach(unread::delivered);
      if (outcome.response() instanceof ShareFetchResponseData answer
          && answer.responses().stream()
              .flatMap(topic -> topic.partitions().stream())
              .anyMatch(partition -> !partition.acquiredRecords().isEmpty())) {
        delivering();
      }
    } else if (call.api() == Api.FETCH && outcome.response() instanceof FetchResponseData answer) {
      readers.answered(call.caller().peer());
      for (var topic : answer.responses()) {
        for (var partition : topic.partitions()) {
          if (partition.records() != null && partition.records().sizeInBytes() > 0) {
            unread.delivered(id(topic.topic(), topic.topicId(), partition.partitionIndex()));
            delivering();
          }
        }
      }
    }
  }

  // Where time is simulated, the simulator sees every thread.
  private void delivering() {
    if (!SimulatedTime.IS_ON) {
      handedOn.delivering();
    }
  }

  private void fetched(Call<?, ?> call, FetchRequestData request) {
    Caller caller = call.caller();
    Peer peer = caller.peer();
    Set<PartitionId> partitions = call.subject().partitions();
    partitions.forEach(unread::fetched);
    // A member stays one while it is evicted, or its partitions are on their way to another.
    if (ofMembers.contains(peer)) {
      return;
    }
    if (partitions.stream().anyMatch(id -> positions.isOwner(caller.clientId(), id))) {
      ofMembers.add(peer);
      peer.whenClosed(() -> ofMembers.remove(peer));
      readers.forget(peer);
    } else if (partitions.isEmpty() && request.sessionEpoch() < 0) {
      readers.forget(peer);
    } else if (Fetches.replicaId(request, caller) < 0 && !restoresStores(caller.clientId())) {
      Map<PartitionId, Long> offsets = new HashMap<>();
      for (var topic : request.topics()) {
        for (var wanted : topic.partitions()) {
          offsets.put(id(topic.topic(), topic.topicId(), wanted.partition()), wanted.fetchOffset());
        }
      }
      readers.fetched(caller, partitions, offsets);
    }
  }

  // It stops at no notice once a store is whole, and until then its group is behind.
  private static boolean restoresStores(String clientId) {
    return clientId.endsWith("-restore-consumer");
  }

  private void committed(Caller caller, OffsetCommitRequestData request) {
    if (request.memberId().isEmpty()) {
      for (var topic : request.topics()) {
        for (var partition : topic.partitions()) {
          readers.committed(
              caller.clientId(),
              id(topic.name(), topic.topicId(), partition.partitionIndex()),
              partition.committedOffset());
        }
      }
    }
  }

  private PartitionId id(String name, Uuid topicId, int partition) {
    return new PartitionId(cluster.topicName(name, topicId), partition);
  }
}
