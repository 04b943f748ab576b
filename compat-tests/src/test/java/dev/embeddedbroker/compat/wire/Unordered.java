package dev.embeddedbroker.compat.wire;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lists whose order Kafka does not define, mostly because it builds them from hash tables. */
final class Unordered {
  private static final Set<String> PATHS =
      paths(
          """
      API_VERSIONS supportedFeatures finalizedFeatures
      METADATA brokers topics topics.partitions
      DESCRIBE_CLUSTER brokers
      DESCRIBE_TOPIC_PARTITIONS topics.partitions.isrNodes

      PRODUCE responses responses.partitionResponses nodeEndpoints
      FETCH nodeEndpoints
      LIST_OFFSETS topics topics.partitions
      OFFSET_FOR_LEADER_EPOCH topics topics.partitions
      DELETE_RECORDS topics topics.partitions

      JOIN_GROUP members
      LIST_GROUPS groups
      DESCRIBE_GROUPS groups groups.members
      DELETE_GROUPS results
      OFFSET_COMMIT topics topics.partitions
      OFFSET_FETCH topics topics.partitions groups.topics groups.topics.partitions
      OFFSET_DELETE topics topics.partitions

      CONSUMER_GROUP_HEARTBEAT assignment.topicPartitions assignment.topicPartitions.partitions
      CONSUMER_GROUP_DESCRIBE groups.members groups.members.subscribedTopicNames
      CONSUMER_GROUP_DESCRIBE groups.members.assignment.topicPartitions
      CONSUMER_GROUP_DESCRIBE groups.members.assignment.topicPartitions.partitions
      CONSUMER_GROUP_DESCRIBE groups.members.targetAssignment.topicPartitions
      CONSUMER_GROUP_DESCRIBE groups.members.targetAssignment.topicPartitions.partitions

      ADD_PARTITIONS_TO_TXN resultsByTopicV3AndBelow resultsByTopicV3AndBelow.resultsByPartition
      ADD_PARTITIONS_TO_TXN resultsByTransaction resultsByTransaction.topicResults
      ADD_PARTITIONS_TO_TXN resultsByTransaction.topicResults.resultsByPartition
      TXN_OFFSET_COMMIT topics topics.partitions
      WRITE_TXN_MARKERS markers markers.topics markers.topics.partitions
      DESCRIBE_PRODUCERS topics.partitions.activeProducers
      DESCRIBE_TRANSACTIONS transactionStates.topics transactionStates.topics.partitions
      LIST_TRANSACTIONS transactionStates unknownStateFilters

      STREAMS_GROUP_HEARTBEAT activeTasks standbyTasks partitionsByUserEndpoint
      STREAMS_GROUP_HEARTBEAT partitionsByUserEndpoint.activePartitions
      STREAMS_GROUP_HEARTBEAT partitionsByUserEndpoint.standbyPartitions
      STREAMS_GROUP_DESCRIBE groups groups.members groups.members.clientTags
      CREATE_TOPICS topics
      DELETE_TOPICS responses
      CREATE_PARTITIONS results
      DESCRIBE_CONFIGS results.configs
      LIST_CONFIG_RESOURCES configResources
      DESCRIBE_LOG_DIRS results.topics results.topics.partitions
      ELECT_LEADERS replicaElectionResults replicaElectionResults.partitionResult

      DESCRIBE_ACLS resources resources.acls
      DELETE_ACLS filterResults.matchingAcls
      DESCRIBE_CLIENT_QUOTAS entries entries.entity entries.values
      ALTER_CLIENT_QUOTAS entries entries.entity
      DESCRIBE_USER_SCRAM_CREDENTIALS results results.credentialInfos
      ALTER_USER_SCRAM_CREDENTIALS results
      SHARE_GROUP_HEARTBEAT assignment.topicPartitions assignment.topicPartitions.partitions
      SHARE_GROUP_DESCRIBE groups.members groups.members.subscribedTopicNames
      SHARE_GROUP_DESCRIBE groups.members.assignment.topicPartitions
      SHARE_GROUP_DESCRIBE groups.members.assignment.topicPartitions.partitions
      SHARE_FETCH responses responses.partitions nodeEndpoints
      SHARE_ACKNOWLEDGE responses responses.partitions
      DESCRIBE_SHARE_GROUP_OFFSETS groups.topics groups.topics.partitions
      SASL_HANDSHAKE mechanisms
      """);

  private Unordered() {}

  static boolean includes(String path) {
    return PATHS.contains(path);
  }

  private static Set<String> paths(String table) {
    return table
        .lines()
        .map(line -> line.split(" "))
        .flatMap(words -> Stream.of(words).skip(1).map(path -> words[0] + "." + path))
        .collect(Collectors.toSet());
  }
}
