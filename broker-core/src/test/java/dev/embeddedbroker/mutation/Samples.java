package dev.embeddedbroker.mutation;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Requests;
import dev.embeddedbroker.internal.config.Catalog;
import dev.embeddedbroker.internal.config.ConfigKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.kafka.common.Uuid;

/**
 * The sensible values of one request's fields, by name. A field with no entry gets 0, one item, or
 * a topic's name or id.
 */
final class Samples {
  static final Object NULL = new Object();
  static final Object EMPTY = new Object();

  private final Map<String, List<Object>> values = new HashMap<>();
  private final Random random;
  final String topic;
  final Uuid topicId;

  Samples(Api api, World world, Random random) {
    this.random = random;
    topic = pick(World.TOPIC, World.TOPIC, World.COMPACTED);
    topicId = world.topicIds.get(topic);
    put("timeout_ms session_timeout_ms rebalance_timeout_ms transaction_timeout_ms", 60_000);
    put("max_bytes partition_max_bytes max_records batch_size response_partition_limit", 1 << 20);
    put("replica_id current_leader_epoch last_fetched_epoch session_epoch duration_filter", -1);
    put("max_wait_ms min_bytes", 0, 100);
    put("timestamp", -1, -2, -3, 1);
    put("acks", -1, 1);
    put(
        "offset committed_offset start_offset fetch_offset first_offset isolation_level key_type election_type",
        0,
        1);
    put("last_offset acknowledge_types", 1, 2);
    put("num_partitions replication_factor mechanism", 1);
    put("count", 4, 5);
    put("endpoint_type", 1);
    put("client_software_name client_software_version", "1");
    put("cluster_id cursor principal_filter host_filter transactional_id_pattern rack_id", NULL);
    put(
        "forgotten_topics_data states_filter types_filter state_filters producer_id_filters",
        EMPTY);
    put("transactional_id transactional_ids v3_and_below_transactional_id", World.TRANSACTION);
    put("producer_id v3_and_below_producer_id", world.producerId);
    put("producer_epoch v3_and_below_producer_epoch", world.producerEpoch);
    groups(api, world);
    configs();
    security();
    switch (api) {
      case CREATE_TOPICS -> {
        put("topics.name", "created", "created-too");
        put("assignments configs", EMPTY, EMPTY, 1);
        put("num_partitions replication_factor", 1, -1);
        put("configs.name", keyOf(Catalog.topic()));
      }
      case CREATE_PARTITIONS -> put("assignments", NULL, NULL, 1);
      case METADATA, DELETE_TOPICS -> put("topic_id", Uuid.ZERO_UUID);
      case DESCRIBE_QUORUM -> put("topic_name", "__cluster_metadata");
      case DESCRIBE_ACLS, CREATE_ACLS, DELETE_ACLS ->
          put("resource_type resource_type_filter", 2, 3);
      case ALTER_CLIENT_QUOTAS -> put("value", 1_000_000);
      default -> {}
    }
  }

  /** Null if the field has no entry. */
  Object valueOf(String parent, String field) {
    List<Object> options = values.getOrDefault(parent + "." + field, values.get(field));
    return options == null ? null : options.get(random.nextInt(options.size()));
  }

  private void groups(Api api, World world) {
    World.Membership own =
        api.name().contains("SHARE")
            ? world.share
            : api.name().contains("STREAMS")
                ? world.streams
                : api.name().contains("CONSUMER") ? world.consumer : world.classic;
    World.Membership as =
        random.nextInt(4) > 0
            ? own
            : pick(world.classic, world.consumer, world.share, world.streams);
    boolean newcomer =
        random.nextInt(3) == 0 && (api == Api.JOIN_GROUP || api.name().endsWith("GROUP_HEARTBEAT"));
    put("group_id group_ids groups groups_names key coordinator_keys", as.group());
    put(
        "member_id",
        newcomer ? api == Api.JOIN_GROUP ? "" : pick("newcomer", as.member()) : as.member());
    put("generation_id member_epoch generation_id_or_member_epoch", newcomer ? 0 : as.epoch());
    put("share_session_epoch", 1, 1, 2, 0, -1);
    put("group_instance_id instance_id", NULL, NULL, NULL, "instance");
    put("subscribed_topic_regex", NULL, NULL, "ord.*");
    put("server_assignor", NULL, "range", "uniform");
    put("protocol_type", "consumer");
    put("protocols.name protocol_name", "range");
    put("metadata", (Object) Requests.subscription(topic));
    put("assignment", (Object) Requests.assignment(topic, List.of(0, 1)));
    if (api.name().endsWith("GROUP_HEARTBEAT")) {
      put(
          "topic_partitions active_tasks standby_tasks warmup_tasks",
          newcomer ? EMPTY : pick(EMPTY, 1));
      put("topology", newcomer ? 1 : NULL);
    }
    put("subtopology_id", "0");
    put("state_changelog_topics.partitions", 0);
    put("copartition_groups.repartition_source_topics", EMPTY, 0);
    put(
        "source_topic_regex repartition_sink_topics repartition_source_topics copartition_groups topic_configs",
        EMPTY,
        EMPTY,
        EMPTY,
        1);
    put("state_changelog_topics.name", "changelog");
    put("repartition_sink_topics repartition_source_topics.name", EMPTY, EMPTY, "repartition");
    put("task_offsets task_end_offsets", NULL, NULL, 1);
  }

  private void configs() {
    int type = pick(2, 4, 32);
    put("resource_type resource_types", type);
    put(
        "resource_name",
        type == 2 ? topic : type == 4 ? pick("", "0") : pick("consumer", "share", "streams"));
    ConfigKey key =
        pick(
            (type == 2 ? Catalog.topic() : type == 4 ? Catalog.broker() : Catalog.group())
                .keys().stream()
                    .filter(one -> type != 4 || one.is(ConfigKey.Flag.DYNAMIC))
                    .toArray(ConfigKey[]::new));
    put("configs.name configuration_keys", key.name());
    put(
        "value",
        Objects.requireNonNullElse(key.defaultValue(), ""),
        "0",
        "1",
        "-1",
        "2147483647",
        "9223372036854775807",
        "true",
        "compact",
        "gzip");
  }

  private void security() {
    put("operation permission_type resource_pattern_type pattern_type_filter", 3);
    put("iterations", 4096);
    put("entity_type", "user", "client-id");
    put("ops.key", "producer_byte_rate", "consumer_byte_rate", "controller_mutation_rate");
    put("principal_type owner_principal_type", "User");
    put("principal", "User:*");
    put("host", "*");
    put("feature", "group.version", "transaction.version", "share.version", "metadata.version");
    put("upgrade_type", 1, 2);
  }

  private String keyOf(Catalog catalog) {
    return pick(catalog.keys().toArray(ConfigKey[]::new)).name();
  }

  private void put(String fields, Object... options) {
    for (String field : fields.split(" ", -1)) {
      values.put(field, List.of(options));
    }
  }

  @SafeVarargs
  private <T> T pick(T... options) {
    return options[random.nextInt(options.length)];
  }
}
