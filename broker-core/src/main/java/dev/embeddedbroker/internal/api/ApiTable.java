package dev.embeddedbroker.internal.api;

import static dev.embeddedbroker.internal.protocol.Versions.versions;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.admin.AlterPartitionReassignmentsHandler;
import dev.embeddedbroker.internal.api.admin.AlterReplicaLogDirsHandler;
import dev.embeddedbroker.internal.api.admin.DescribeClusterHandler;
import dev.embeddedbroker.internal.api.admin.DescribeLogDirsHandler;
import dev.embeddedbroker.internal.api.admin.DescribeQuorumHandler;
import dev.embeddedbroker.internal.api.admin.ElectLeadersHandler;
import dev.embeddedbroker.internal.api.admin.ListPartitionReassignmentsHandler;
import dev.embeddedbroker.internal.api.admin.UpdateFeaturesHandler;
import dev.embeddedbroker.internal.api.classic.DescribeGroupsHandler;
import dev.embeddedbroker.internal.api.classic.HeartbeatHandler;
import dev.embeddedbroker.internal.api.classic.JoinGroupHandler;
import dev.embeddedbroker.internal.api.classic.LeaveGroupHandler;
import dev.embeddedbroker.internal.api.classic.SyncGroupHandler;
import dev.embeddedbroker.internal.api.cluster.ApiVersionsHandler;
import dev.embeddedbroker.internal.api.cluster.FindCoordinatorHandler;
import dev.embeddedbroker.internal.api.cluster.MetadataHandler;
import dev.embeddedbroker.internal.api.configs.AlterConfigsHandler;
import dev.embeddedbroker.internal.api.configs.DescribeConfigsHandler;
import dev.embeddedbroker.internal.api.configs.IncrementalAlterConfigsHandler;
import dev.embeddedbroker.internal.api.configs.ListConfigResourcesHandler;
import dev.embeddedbroker.internal.api.consumer.ConsumerGroupDescribeHandler;
import dev.embeddedbroker.internal.api.consumer.ConsumerGroupHeartbeatHandler;
import dev.embeddedbroker.internal.api.groups.DeleteGroupsHandler;
import dev.embeddedbroker.internal.api.groups.ListGroupsHandler;
import dev.embeddedbroker.internal.api.offsets.OffsetCommitHandler;
import dev.embeddedbroker.internal.api.offsets.OffsetDeleteHandler;
import dev.embeddedbroker.internal.api.offsets.OffsetFetchHandler;
import dev.embeddedbroker.internal.api.records.DeleteRecordsHandler;
import dev.embeddedbroker.internal.api.records.FetchHandler;
import dev.embeddedbroker.internal.api.records.ListOffsetsHandler;
import dev.embeddedbroker.internal.api.records.OffsetForLeaderEpochHandler;
import dev.embeddedbroker.internal.api.records.ProduceHandler;
import dev.embeddedbroker.internal.api.security.AlterClientQuotasHandler;
import dev.embeddedbroker.internal.api.security.AlterUserScramCredentialsHandler;
import dev.embeddedbroker.internal.api.security.CreateAclsHandler;
import dev.embeddedbroker.internal.api.security.CreateDelegationTokenHandler;
import dev.embeddedbroker.internal.api.security.DeleteAclsHandler;
import dev.embeddedbroker.internal.api.security.DescribeAclsHandler;
import dev.embeddedbroker.internal.api.security.DescribeClientQuotasHandler;
import dev.embeddedbroker.internal.api.security.DescribeDelegationTokenHandler;
import dev.embeddedbroker.internal.api.security.DescribeUserScramCredentialsHandler;
import dev.embeddedbroker.internal.api.security.ExpireDelegationTokenHandler;
import dev.embeddedbroker.internal.api.security.RenewDelegationTokenHandler;
import dev.embeddedbroker.internal.api.security.SaslAuthenticateHandler;
import dev.embeddedbroker.internal.api.security.SaslHandshakeHandler;
import dev.embeddedbroker.internal.api.share.AlterShareGroupOffsetsHandler;
import dev.embeddedbroker.internal.api.share.DeleteShareGroupOffsetsHandler;
import dev.embeddedbroker.internal.api.share.DescribeShareGroupOffsetsHandler;
import dev.embeddedbroker.internal.api.share.ShareAcknowledgeHandler;
import dev.embeddedbroker.internal.api.share.ShareFetchHandler;
import dev.embeddedbroker.internal.api.share.ShareGroupDescribeHandler;
import dev.embeddedbroker.internal.api.share.ShareGroupHeartbeatHandler;
import dev.embeddedbroker.internal.api.streams.StreamsGroupDescribeHandler;
import dev.embeddedbroker.internal.api.streams.StreamsGroupHeartbeatHandler;
import dev.embeddedbroker.internal.api.streams.StreamsGroupTopologyDescriptionUpdateHandler;
import dev.embeddedbroker.internal.api.topics.CreatePartitionsHandler;
import dev.embeddedbroker.internal.api.topics.CreateTopicsHandler;
import dev.embeddedbroker.internal.api.topics.DeleteTopicsHandler;
import dev.embeddedbroker.internal.api.topics.DescribeTopicPartitionsHandler;
import dev.embeddedbroker.internal.api.txn.AddOffsetsToTxnHandler;
import dev.embeddedbroker.internal.api.txn.AddPartitionsToTxnHandler;
import dev.embeddedbroker.internal.api.txn.DescribeProducersHandler;
import dev.embeddedbroker.internal.api.txn.DescribeTransactionsHandler;
import dev.embeddedbroker.internal.api.txn.EndTxnHandler;
import dev.embeddedbroker.internal.api.txn.InitProducerIdHandler;
import dev.embeddedbroker.internal.api.txn.ListTransactionsHandler;
import dev.embeddedbroker.internal.api.txn.TxnOffsetCommitHandler;
import dev.embeddedbroker.internal.api.txn.WriteTxnMarkersHandler;
import dev.embeddedbroker.internal.config.Release;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Versions;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Every API that we serve. Dispatch, version checks and ApiVersions all come from this table. */
public final class ApiTable {
  private final Map<Short, Row> rows = new TreeMap<>();

  private final Release release;

  public ApiTable(Domain domain, Release release) {
    this.release = release;
    cluster(domain);
    topics(domain);
    configs(domain);
    operations(domain);
    records(domain);
    groups(domain);
    shareGroups(domain);
    streamsGroups(domain);
    transactions(domain);
    security(domain);
  }

  /** Serves a request that the broker makes itself, past every stage. */
  @SuppressWarnings("unchecked")
  public <Q extends ApiMessage> Reply<?> handle(Q request, Caller caller) {
    Row row = Objects.requireNonNull(find(request.apiKey()));
    return new Call<>(row, (Handler<Q, ApiMessage>) row.handler(), request, caller, 0, 0).handle();
  }

  private void cluster(Domain d) {
    api(Api.API_VERSIONS, versions(0, 5).flexibleFrom(3), () -> new ApiVersionsHandler(this, d));
    api(Api.METADATA, versions(0, 13).flexibleFrom(9), () -> new MetadataHandler(d));
    api(Api.FIND_COORDINATOR, versions(0, 6).flexibleFrom(3), () -> new FindCoordinatorHandler(d));
    api(Api.DESCRIBE_CLUSTER, versions(0, 2).flexibleFrom(0), () -> new DescribeClusterHandler(d));
  }

  private void topics(Domain d) {
    api(Api.CREATE_TOPICS, versions(2, 7).flexibleFrom(5), () -> new CreateTopicsHandler(d));
    api(Api.DELETE_TOPICS, versions(1, 6).flexibleFrom(4), () -> new DeleteTopicsHandler(d));
    api(
        Api.CREATE_PARTITIONS,
        versions(0, 3).flexibleFrom(2),
        () -> new CreatePartitionsHandler(d));
    api(
        Api.DESCRIBE_TOPIC_PARTITIONS,
        versions(0, 0).flexibleFrom(0),
        () -> new DescribeTopicPartitionsHandler(d));
  }

  private void configs(Domain d) {
    api(Api.DESCRIBE_CONFIGS, versions(1, 4).flexibleFrom(4), () -> new DescribeConfigsHandler(d));
    api(Api.ALTER_CONFIGS, versions(0, 2).flexibleFrom(2), () -> new AlterConfigsHandler(d));
    api(
        Api.INCREMENTAL_ALTER_CONFIGS,
        versions(0, 1).flexibleFrom(1),
        () -> new IncrementalAlterConfigsHandler(d));
    api(
        Api.LIST_CONFIG_RESOURCES,
        versions(0, 1).flexibleFrom(0),
        () -> new ListConfigResourcesHandler(d));
  }

  private void operations(Domain d) {
    api(Api.DESCRIBE_LOG_DIRS, versions(1, 5).flexibleFrom(2), () -> new DescribeLogDirsHandler(d));
    api(
        Api.ALTER_REPLICA_LOG_DIRS,
        versions(1, 2).flexibleFrom(2),
        () -> new AlterReplicaLogDirsHandler(d));
    api(Api.DESCRIBE_QUORUM, versions(0, 2).flexibleFrom(0), () -> new DescribeQuorumHandler(d));
    api(Api.UPDATE_FEATURES, versions(0, 2).flexibleFrom(0), () -> new UpdateFeaturesHandler(d));
    api(Api.ELECT_LEADERS, versions(0, 2).flexibleFrom(2), () -> new ElectLeadersHandler(d));
    api(
        Api.ALTER_PARTITION_REASSIGNMENTS,
        versions(0, 1).flexibleFrom(0),
        () -> new AlterPartitionReassignmentsHandler(d));
    api(
        Api.LIST_PARTITION_REASSIGNMENTS,
        versions(0, 0).flexibleFrom(0),
        () -> new ListPartitionReassignmentsHandler(d));
  }

  private void records(Domain d) {
    api(Api.PRODUCE, versions(3, 13).flexibleFrom(9), () -> new ProduceHandler(d));
    api(Api.FETCH, versions(4, 18).flexibleFrom(12), () -> new FetchHandler(d));
    api(Api.LIST_OFFSETS, versions(1, 11).flexibleFrom(6), () -> new ListOffsetsHandler(d));
    api(
        Api.OFFSET_FOR_LEADER_EPOCH,
        versions(2, 4).flexibleFrom(4),
        () -> new OffsetForLeaderEpochHandler(d));
    api(Api.DELETE_RECORDS, versions(0, 2).flexibleFrom(2), () -> new DeleteRecordsHandler(d));
  }

  private void groups(Domain d) {
    api(Api.JOIN_GROUP, versions(0, 9).flexibleFrom(6), () -> new JoinGroupHandler(d));
    api(Api.SYNC_GROUP, versions(0, 5).flexibleFrom(4), () -> new SyncGroupHandler(d));
    api(Api.HEARTBEAT, versions(0, 4).flexibleFrom(4), () -> new HeartbeatHandler(d));
    api(Api.LEAVE_GROUP, versions(0, 5).flexibleFrom(4), () -> new LeaveGroupHandler(d));
    api(Api.DESCRIBE_GROUPS, versions(0, 6).flexibleFrom(5), () -> new DescribeGroupsHandler(d));
    api(Api.LIST_GROUPS, versions(0, 5).flexibleFrom(3), () -> new ListGroupsHandler(d));
    api(Api.DELETE_GROUPS, versions(0, 3).flexibleFrom(2), () -> new DeleteGroupsHandler(d));
    api(Api.OFFSET_COMMIT, versions(2, 10).flexibleFrom(8), () -> new OffsetCommitHandler(d));
    api(Api.OFFSET_FETCH, versions(1, 10).flexibleFrom(6), () -> new OffsetFetchHandler(d));
    api(Api.OFFSET_DELETE, versions(0, 0), () -> new OffsetDeleteHandler(d));
    api(
        Api.CONSUMER_GROUP_HEARTBEAT,
        versions(0, 1).flexibleFrom(0),
        () -> new ConsumerGroupHeartbeatHandler(d));
    api(
        Api.CONSUMER_GROUP_DESCRIBE,
        versions(0, 1).flexibleFrom(0),
        () -> new ConsumerGroupDescribeHandler(d));
  }

  private void shareGroups(Domain d) {
    api(
        Api.SHARE_GROUP_HEARTBEAT,
        versions(1, 1).flexibleFrom(0),
        () -> new ShareGroupHeartbeatHandler(d));
    api(
        Api.SHARE_GROUP_DESCRIBE,
        versions(1, 1).flexibleFrom(0),
        () -> new ShareGroupDescribeHandler(d));
    api(Api.SHARE_FETCH, versions(1, 2).flexibleFrom(0), () -> new ShareFetchHandler(d));
    api(
        Api.SHARE_ACKNOWLEDGE,
        versions(1, 2).flexibleFrom(0),
        () -> new ShareAcknowledgeHandler(d));
    api(
        Api.DESCRIBE_SHARE_GROUP_OFFSETS,
        versions(0, 1).flexibleFrom(0),
        () -> new DescribeShareGroupOffsetsHandler(d));
    api(
        Api.ALTER_SHARE_GROUP_OFFSETS,
        versions(0, 0).flexibleFrom(0),
        () -> new AlterShareGroupOffsetsHandler(d));
    api(
        Api.DELETE_SHARE_GROUP_OFFSETS,
        versions(0, 0).flexibleFrom(0),
        () -> new DeleteShareGroupOffsetsHandler(d));
  }

  private void streamsGroups(Domain d) {
    api(
        Api.STREAMS_GROUP_HEARTBEAT,
        versions(0, 1).flexibleFrom(0),
        () -> new StreamsGroupHeartbeatHandler(d));
    api(
        Api.STREAMS_GROUP_DESCRIBE,
        versions(0, 1).flexibleFrom(0),
        () -> new StreamsGroupDescribeHandler(d));
    api(
        Api.STREAMS_GROUP_TOPOLOGY_DESCRIPTION_UPDATE,
        versions(0, 0).flexibleFrom(0),
        () -> new StreamsGroupTopologyDescriptionUpdateHandler(d));
  }

  private void transactions(Domain d) {
    api(Api.INIT_PRODUCER_ID, versions(0, 5).flexibleFrom(2), () -> new InitProducerIdHandler(d));
    api(
        Api.ADD_PARTITIONS_TO_TXN,
        versions(0, 5).flexibleFrom(3),
        () -> new AddPartitionsToTxnHandler(d));
    api(
        Api.ADD_OFFSETS_TO_TXN,
        versions(0, 4).flexibleFrom(3),
        () -> new AddOffsetsToTxnHandler(d));
    api(Api.END_TXN, versions(0, 5).flexibleFrom(3), () -> new EndTxnHandler(d));
    api(Api.TXN_OFFSET_COMMIT, versions(0, 6).flexibleFrom(3), () -> new TxnOffsetCommitHandler(d));
    api(Api.WRITE_TXN_MARKERS, versions(1, 2).flexibleFrom(1), () -> new WriteTxnMarkersHandler(d));
    api(
        Api.DESCRIBE_PRODUCERS,
        versions(0, 0).flexibleFrom(0),
        () -> new DescribeProducersHandler(d));
    api(
        Api.DESCRIBE_TRANSACTIONS,
        versions(0, 0).flexibleFrom(0),
        () -> new DescribeTransactionsHandler(d));
    api(
        Api.LIST_TRANSACTIONS,
        versions(0, 2).flexibleFrom(0),
        () -> new ListTransactionsHandler(d));
  }

  private void security(Domain d) {
    api(Api.SASL_HANDSHAKE, versions(0, 1), () -> new SaslHandshakeHandler(d));
    api(
        Api.SASL_AUTHENTICATE,
        versions(0, 2).flexibleFrom(2),
        () -> new SaslAuthenticateHandler(d));
    api(
        Api.DESCRIBE_USER_SCRAM_CREDENTIALS,
        versions(0, 0).flexibleFrom(0),
        () -> new DescribeUserScramCredentialsHandler(d));
    api(
        Api.ALTER_USER_SCRAM_CREDENTIALS,
        versions(0, 0).flexibleFrom(0),
        () -> new AlterUserScramCredentialsHandler(d));
    api(
        Api.CREATE_DELEGATION_TOKEN,
        versions(1, 3).flexibleFrom(2),
        () -> new CreateDelegationTokenHandler(d));
    api(
        Api.RENEW_DELEGATION_TOKEN,
        versions(1, 2).flexibleFrom(2),
        () -> new RenewDelegationTokenHandler(d));
    api(
        Api.EXPIRE_DELEGATION_TOKEN,
        versions(1, 2).flexibleFrom(2),
        () -> new ExpireDelegationTokenHandler(d));
    api(
        Api.DESCRIBE_DELEGATION_TOKEN,
        versions(1, 3).flexibleFrom(2),
        () -> new DescribeDelegationTokenHandler(d));
    api(Api.DESCRIBE_ACLS, versions(1, 3).flexibleFrom(2), () -> new DescribeAclsHandler(d));
    api(Api.CREATE_ACLS, versions(1, 3).flexibleFrom(2), () -> new CreateAclsHandler(d));
    api(Api.DELETE_ACLS, versions(1, 3).flexibleFrom(2), () -> new DeleteAclsHandler(d));
    api(
        Api.DESCRIBE_CLIENT_QUOTAS,
        versions(0, 1).flexibleFrom(1),
        () -> new DescribeClientQuotasHandler(d));
    api(
        Api.ALTER_CLIENT_QUOTAS,
        versions(0, 1).flexibleFrom(1),
        () -> new AlterClientQuotasHandler(d));
  }

  /** The rows in the order of their keys. */
  public Collection<Row> rows() {
    return Collections.unmodifiableCollection(rows.values());
  }

  public @Nullable Row find(short key) {
    return rows.get(key);
  }

  private void api(Api api, Versions versions, Supplier<Handler<?, ?>> factory) {
    int highest =
        release.isCurrent()
            ? versions.max()
            : Math.min(versions.max(), release.highestVersions().getOrDefault(api.key(), -1));
    if (highest >= versions.min()) {
      rows.put(
          api.key(),
          new Row(api, new Versions(versions.min(), highest, versions.firstFlexible()), factory));
    }
  }

  /** One API. Its handler, and the message classes with it, load when it is first called. */
  public static final class Row {
    private final Api api;
    private final Versions versions;
    private final Supplier<Handler<?, ?>> factory;
    private @Nullable Handler<?, ?> handler;

    Row(Api api, Versions versions, Supplier<Handler<?, ?>> factory) {
      this.api = api;
      this.versions = versions;
      this.factory = factory;
    }

    public Api api() {
      return api;
    }

    public Versions versions() {
      return versions;
    }

    public Handler<?, ?> handler() {
      if (handler == null) {
        handler = factory.get();
      }
      return handler;
    }
  }
}
