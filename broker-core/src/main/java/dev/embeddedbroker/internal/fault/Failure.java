package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.protocol.BatchList;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Answers with an error: all of a request, or only the partitions that the rule selects. */
final class Failure extends Effect {
  private final ErrorCode error;

  Failure(ErrorCode error) {
    super("fail with " + error);
    this.error = error;
  }

  @Override
  void strike(Passage passage, Rule rule) {
    Call<?, ?> call = passage.call();
    Set<PartitionId> chosen = passage.partitionsFor(rule);
    String topic = rule.selector().topic();
    if (call.request() instanceof FetchRequestData fetch
        && !CarriedErrors.FETCH_SESSION.contains(error)) {
      failFetch(passage, rule, fetch, chosen);
    } else if (call.request() instanceof MetadataRequestData metadata
        && topic != null
        && call.subject().topics().size() > 1) {
      failMetadata(passage, rule, metadata, topic);
    } else {
      Outcome refusal = refusalOf(call);
      ApiMessage response = refusal.response();
      // Some requests leave no place for an error, such as one that names no partition.
      if (response != null && !passage.stage().errorsIn(response).contains(error)) {
        return;
      }
      passage.hitBy(rule);
      Layout<?, ?, ?> layout = Layout.ofRequest(call.request());
      if (layout == null || chosen.size() == call.subject().partitions().size()) {
        passage.end(refusal);
      } else {
        failPartitions(passage, layout, chosen, refusal);
      }
    }
  }

  private Outcome refusalOf(Call<?, ?> call) {
    List<Outcome> outcome = new ArrayList<>(1);
    call.refuse(new Refusal(error)).whenSettled(outcome::add);
    return outcome.get(0);
  }

  private static void failPartitions(
      Passage passage, Layout<?, ?, ?> request, Set<PartitionId> chosen, Outcome refusal) {
    Cluster cluster = passage.stage().domain().cluster();
    request.remove(chosen::contains, cluster);
    passage.take(
        chosen,
        served -> {
          ApiMessage response = served.response();
          ApiMessage failed = refusal.response();
          if (response == null || failed == null) {
            return refusal;
          }
          Layout.ofResponse(response).replace(chosen, failed, cluster);
          return served;
        });
  }

  // The fetch is served all the same, which keeps its session in step with the client's.
  private void failFetch(
      Passage passage, Rule rule, FetchRequestData request, Set<PartitionId> chosen) {
    Domain domain = passage.stage().domain();
    FetchResponseData failed = new FetchResponseData();
    for (PartitionId id : chosen) {
      ClusterTopic topic = domain.cluster().topic(id.topic());
      if (topic != null) {
        var entry =
            new FetchResponseData.FetchableTopicResponse()
                .setTopic(topic.name())
                .setTopicId(topic.id());
        entry
            .partitions()
            .add(
                new FetchResponseData.PartitionData()
                    .setPartitionIndex(id.partition())
                    .setErrorCode(error.code())
                    .setHighWatermark(-1)
                    .setRecords(BatchList.EMPTY));
        failed.responses().add(entry);
      }
    }
    if (failed.responses().isEmpty()) {
      return;
    }
    passage.hitBy(rule);
    passage.take(
        chosen,
        served -> {
          if (served.response() instanceof FetchResponseData response
              && response.errorCode() == 0) {
            Layout.ofResponse(response).replace(chosen, failed, domain.cluster());
          }
          return served;
        });
    // An error does not wait for records.
    request.setMaxWaitMs(0);
    if (passage.isAtWork()) {
      chosen.stream()
          .map(domain.cluster()::partition)
          .filter(Objects::nonNull)
          .findAny()
          .ifPresent(domain.fetches()::wake);
    }
  }

  private void failMetadata(Passage passage, Rule rule, MetadataRequestData request, String topic) {
    passage.hitBy(rule);
    request.topics().removeIf(wanted -> topic.equals(wanted.name()));
    passage.take(
        Set.of(),
        served -> {
          if (served.response() instanceof MetadataResponseData response) {
            response.topics().removeIf(described -> topic.equals(described.name()));
            response
                .topics()
                .add(
                    new MetadataResponseData.MetadataResponseTopic()
                        .setName(topic)
                        .setErrorCode(error.code()));
          }
          return served;
        });
  }
}
