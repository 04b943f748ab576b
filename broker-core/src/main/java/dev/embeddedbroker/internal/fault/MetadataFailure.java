package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import java.util.Set;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;

/** Clients ignore a Metadata response that lists no nodes, so an error goes into a real one. */
final class MetadataFailure {
  private static final int FIRST_VERSION_WITH_OWN_ERROR = 13;

  private MetadataFailure() {}

  static void strike(Passage passage, Rule rule, MetadataRequestData request, ErrorCode error) {
    String selected = rule.selector().topic();
    Set<String> chosen = selected == null ? passage.call().subject().topics() : Set.of(selected);
    Cluster cluster = passage.stage().domain().cluster();
    if (error == ErrorCode.REBOOTSTRAP_REQUIRED) {
      if (passage.call().caller().version() >= FIRST_VERSION_WITH_OWN_ERROR) {
        hit(passage, rule, response -> response.setErrorCode(error.code()));
      }
    } else if (CarriedErrors.METADATA_PARTITION.contains(error)) {
      if (chosen.stream().anyMatch(name -> cluster.topic(name) != null)) {
        hit(passage, rule, response -> failPartitions(response, rule.selector(), error));
      }
    } else if (!chosen.isEmpty()) {
      request.topics().removeIf(wanted -> wanted.name() != null && chosen.contains(wanted.name()));
      hit(passage, rule, response -> failTopics(response, chosen, error));
    }
  }

  private static void hit(
      Passage passage, Rule rule, java.util.function.Consumer<MetadataResponseData> edit) {
    passage.hitBy(rule);
    passage.take(
        Set.of(),
        served -> {
          if (served.response() instanceof MetadataResponseData response) {
            edit.accept(response);
          }
          return served;
        });
  }

  private static void failPartitions(
      MetadataResponseData response, Selector selector, ErrorCode error) {
    for (var topic : response.topics()) {
      for (var partition : topic.partitions()) {
        if (selector.covers(new PartitionId(topic.name(), partition.partitionIndex()))) {
          partition.setErrorCode(error.code());
          // A missing follower is the one of these errors that leaves the leader known.
          if (error != ErrorCode.REPLICA_NOT_AVAILABLE) {
            partition.setLeaderId(-1);
          }
        }
      }
    }
  }

  private static void failTopics(
      MetadataResponseData response, Set<String> chosen, ErrorCode error) {
    response.topics().removeIf(topic -> topic.name() != null && chosen.contains(topic.name()));
    for (String name : chosen) {
      response
          .topics()
          .add(
              new MetadataResponseData.MetadataResponseTopic()
                  .setName(name)
                  .setErrorCode(error.code()));
    }
  }
}
