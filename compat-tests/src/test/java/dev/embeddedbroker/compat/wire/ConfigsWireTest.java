package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData;

class ConfigsWireTest {
  private static final int TOPIC = 2;
  private static final int BROKER = 4;
  private static final int LOGGER = 8;
  private static final int METRICS = 16;
  private static final int GROUP = 32;
  private static final int SET = 0;
  private static final int DELETE = 1;
  private static final int APPEND = 2;
  private static final int SUBTRACT = 3;

  /** Dynamic, and of no effect without tiered storage, so other scripts do not notice it. */
  private static final String HARMLESS = "remote.fetch.max.wait.ms";

  @WireCase(value = Api.DESCRIBE_CONFIGS, shows = "DESCRIBE_CONFIGS.results.configs.documentation")
  void describesATopic(Wire wire) {
    String topic =
        wire.createTopic(
                "orders",
                1,
                "retention.ms=604800000",
                "cleanup.policy= compact , delete",
                "preallocate=TRUE",
                "min.cleanable.dirty.ratio=1",
                "internal.segment.bytes=4096")
            .name();
    wire.call(describe(TOPIC, topic));
    wire.call(
        describe(TOPIC, topic, "segment.ms", "retention.ms", "nothing").setIncludeSynonyms(false));
    wire.call(describe(TOPIC, topic, "flush.ms").setIncludeDocumentation(true));
  }

  @WireCase(value = Api.DESCRIBE_CONFIGS, shows = "DESCRIBE_CONFIGS.results.configs[")
  void describesOtherResources(Wire wire) {
    wire.call(describe(GROUP, wire.name("group")));
    wire.call(describe(METRICS, wire.name("subscription")));
    wire.call(describe(BROKER, "", "min.insync.replicas"));
    wire.call(describe(BROKER, "0"));
  }

  @WireCase(Api.DESCRIBE_CONFIGS)
  void refusesToDescribeWhatIsNotThere(Wire wire) {
    wire.call(describe(TOPIC, wire.name("unknown")));
    for (int type : new int[] {TOPIC, GROUP, METRICS, LOGGER, 0, 3}) {
      wire.call(describe(type, ""));
    }
    for (int type : new int[] {BROKER, LOGGER}) {
      wire.call(describe(type, "7"));
      wire.call(describe(type, "seven"));
    }
    wire.call(describe(TOPIC, "a b"));
  }

  @WireCase(Api.INCREMENTAL_ALTER_CONFIGS)
  void refusesToResizeAPoolTooFar(Wire wire) {
    wire.call(edit(BROKER, "0", "num.io.threads", SET, "100").setValidateOnly(true));
    wire.call(edit(BROKER, "", "num.io.threads", SET, "3").setValidateOnly(true));
    wire.call(edit(BROKER, "0", "log.cleaner.threads", SET, "8").setValidateOnly(true));
    wire.call(edit(BROKER, "0", "num.io.threads", SET, "16").setValidateOnly(true));
  }

  @WireCase(Api.INCREMENTAL_ALTER_CONFIGS)
  void editsATopic(Wire wire) {
    String topic = wire.createTopic("orders", 1, "segment.ms=5000000").name();
    wire.call(edit(TOPIC, topic, "flush.messages", SET, "7").setValidateOnly(true));
    wire.call(edit(TOPIC, topic, "cleanup.policy", APPEND, "compact,compact"));
    wire.call(edit(TOPIC, topic, "cleanup.policy", SUBTRACT, "delete,other"));
    wire.call(edit(TOPIC, topic, "segment.ms", DELETE, null));
    wire.call(edit(TOPIC, topic, "nothing", DELETE, null));
    wire.call(edit(TOPIC, topic, "retention.ms", SET, "7000000"));
    awaitValue(wire, TOPIC, topic, "retention.ms", "7000000");
    wire.call(describe(TOPIC, topic, "cleanup.policy", "segment.ms", "flush.messages"));
  }

  @WireCase(Api.INCREMENTAL_ALTER_CONFIGS)
  void refusesBadEdits(Wire wire) {
    String topic = wire.createTopic("orders", 1).name();
    wire.call(edit(TOPIC, topic, "retention.ms", APPEND, "1"));
    wire.call(edit(TOPIC, topic, "nothing", SUBTRACT, "1"));
    wire.call(edit(TOPIC, topic, "retention.ms", SET, null));
    wire.call(edit(BROKER, "", HARMLESS, APPEND, "1"));
    wire.call(edit(BROKER, "", "nothing", SUBTRACT, "1"));
    wire.call(edit(BROKER, "", HARMLESS, 9, "1"));
    wire.call(edit(BROKER, "", "min.insync.replicas", DELETE, null).setValidateOnly(true));
    for (String name : List.of(wire.name("unknown"), "a b", "")) {
      wire.call(edit(TOPIC, name, "retention.ms", SET, "1"));
    }
    for (int type : new int[] {GROUP, METRICS, LOGGER, 0}) {
      wire.call(edit(type, "", "nothing", SET, "1"));
    }
    for (int type : new int[] {BROKER, LOGGER}) {
      wire.call(edit(type, "7", HARMLESS, SET, "1"));
      wire.call(edit(type, "seven", HARMLESS, SET, "1"));
    }
    wire.call(edit(LOGGER, "0", "nothing", SET, "INFO"));
    wire.call(edit(LOGGER, "0", "root", APPEND, "INFO"));

    var twice = edit(TOPIC, topic, "retention.ms", SET, "1");
    twice
        .resources()
        .iterator()
        .next()
        .configs()
        .add(
            new IncrementalAlterConfigsRequestData.AlterableConfig()
                .setName("retention.ms")
                .setConfigOperation((byte) DELETE));
    wire.call(twice);
    twice.resources().add(twice.resources().iterator().next().duplicate());
    wire.call(twice);
  }

  @WireCase(value = Api.INCREMENTAL_ALTER_CONFIGS, from = 1)
  void validatesValues(Wire wire) {
    validate(
        wire,
        TOPIC,
        wire.createTopic("orders", 1).name(),
        "nothing=1",
        "retention.ms=-2",
        "retention.ms=1.5",
        "retention.ms=",
        "segment.bytes=9999999999",
        "min.cleanable.dirty.ratio=2",
        "preallocate=yes",
        "compression.type=GZIP",
        "compression.gzip.level=0",
        "compression.gzip.level=-1",
        "compression.zstd.level=23",
        "cleanup.policy=",
        "cleanup.policy=keep",
        "cleanup.policy=delete,delete",
        "cleanup.policy=delete,",
        "leader.replication.throttled.replicas=*",
        "leader.replication.throttled.replicas=0:1,,1:2",
        "leader.replication.throttled.replicas=0",
        "remote.storage.enable=true",
        "min.compaction.lag.ms=5;max.compaction.lag.ms=4");
    validate(
        wire,
        GROUP,
        wire.name("group"),
        "nothing=1",
        "consumer.session.timeout.ms=0",
        "consumer.session.timeout.ms=60001",
        "consumer.session.timeout.ms=100",
        "consumer.heartbeat.interval.ms=200",
        "share.record.lock.duration.ms=1000",
        "share.delivery.count.limit=11",
        "share.auto.offset.reset=none",
        "share.auto.offset.reset=by_duration:PT1H",
        "share.auto.offset.reset=by_duration:-PT1H",
        "share.isolation.level=any",
        "streams.num.standby.replicas=3",
        "streams.task.offset.interval.ms=1",
        "streams.assignor.name=other",
        "streams.rack.aware.assignment.tags=a,a",
        "errors.deadletterqueue.topic.name=__dead");
    validate(
        wire,
        METRICS,
        wire.name("subscription"),
        "nothing=1",
        "interval.ms=99",
        "interval.ms=x",
        "match=client_id=a.*",
        "match=who=a",
        "match=client_id=(",
        "metrics=a,b");
    for (String node : List.of("", "0")) {
      validate(
          wire,
          BROKER,
          node,
          "nothing=1",
          "num.partitions=2",
          "message.max.bytes=-1",
          "message.max.bytes=x",
          "log.retention.ms=0",
          "min.insync.replicas=1",
          "ssl.keystore.type=JKS",
          "leader.replication.throttled.rate=10",
          "leader.replication.throttled.rate=-1",
          "group.consumer.assignment.interval.ms=1000");
    }
    validate(
        wire,
        BROKER,
        "",
        "sasl.kerberos.service.name=x",
        "listener.name.other.ssl.keystore.type=JKS");
  }

  @WireCase(Api.INCREMENTAL_ALTER_CONFIGS)
  void editsGroupsAndSubscriptions(Wire wire) {
    wire.call(edit(GROUP, wire.name("group"), "consumer.session.timeout.ms", SET, "50000"));
    awaitValue(wire, GROUP, wire.name("group"), "consumer.session.timeout.ms", "50000");
    wire.call(edit(METRICS, wire.name("subscription"), "interval.ms", SET, "200"));
    awaitValue(wire, METRICS, wire.name("subscription"), "interval.ms", "200");
    wire.call(edit(METRICS, wire.name("subscription"), "interval.ms", DELETE, null));
    awaitValue(wire, METRICS, wire.name("subscription"), "interval.ms", "300000");
  }

  @WireCase(value = Api.INCREMENTAL_ALTER_CONFIGS, from = 1, alone = true)
  void nodeOutranksCluster(Wire wire) {
    try {
      wire.call(edit(BROKER, "", HARMLESS, SET, "501"));
      awaitValue(wire, BROKER, "0", HARMLESS, "501");
      wire.call(edit(BROKER, "0", HARMLESS, SET, "502"));
      awaitValue(wire, BROKER, "0", HARMLESS, "502");
      wire.call(describe(BROKER, "", HARMLESS));
    } finally {
      wire.call(edit(BROKER, "", HARMLESS, DELETE, null));
      wire.call(edit(BROKER, "0", HARMLESS, DELETE, null));
    }
    awaitValue(wire, BROKER, "0", HARMLESS, "500");
  }

  @WireCase(Api.ALTER_CONFIGS)
  void replacesAllOfAResourcesConfigs(Wire wire) {
    String topic = wire.createTopic("orders", 1, "segment.ms=5000000").name();
    wire.call(replace(TOPIC, topic, "retention.ms", "soon"));
    wire.call(replace(TOPIC, topic, "retention.ms", null));
    wire.call(replace(TOPIC, wire.name("unknown"), "retention.ms", "1"));
    wire.call(replace(LOGGER, "0", "root", "INFO"));
    wire.call(replace(BROKER, "", HARMLESS, "501").setValidateOnly(true));
    wire.call(replace(BROKER, "0", HARMLESS, "501").setValidateOnly(true));
    wire.call(replace(GROUP, wire.name("group"), "share.auto.offset.reset", "earliest"));
    wire.call(replace(TOPIC, topic, "retention.ms", "7000000"));
    awaitValue(wire, TOPIC, topic, "retention.ms", "7000000");
    wire.call(describe(TOPIC, topic, "segment.ms"));
  }

  @WireCase(Api.LIST_CONFIG_RESOURCES)
  void listsResources(Wire wire) {
    wire.createTopic("orders", 1);
    wire.quietly(edit(GROUP, wire.name("group"), "share.auto.offset.reset", SET, "earliest"));
    wire.quietly(edit(METRICS, wire.name("subscription"), "match", SET, "client_id=nobody"));
    wire.settle(
        new ListConfigResourcesRequestData(),
        (ListConfigResourcesResponseData response) ->
            response.configResources().stream()
                    .filter(resource -> wire.isOwn(resource.resourceName()))
                    .count()
                == 3);
    for (List<Byte> types :
        List.<List<Byte>>of(List.of(), List.of((byte) GROUP, (byte) BROKER), List.of((byte) 3))) {
      wire.callForOwnEntries(new ListConfigResourcesRequestData().setResourceTypes(types));
    }
    wire.quietly(edit(METRICS, wire.name("subscription"), "match", DELETE, null));
  }

  /** Each attempt is one or more "name=value", with semicolons between. */
  private static void validate(Wire wire, int type, String resource, String... attempts) {
    for (String attempt : attempts) {
      var altered =
          new IncrementalAlterConfigsRequestData.AlterConfigsResource()
              .setResourceType((byte) type)
              .setResourceName(resource);
      for (String config : attempt.split(";")) {
        String[] parts = config.split("=", 2);
        altered
            .configs()
            .add(
                new IncrementalAlterConfigsRequestData.AlterableConfig()
                    .setName(parts[0])
                    .setValue(parts[1]));
      }
      var request = new IncrementalAlterConfigsRequestData().setValidateOnly(true);
      request.resources().add(altered);
      wire.call(request);
    }
  }

  private static void awaitValue(Wire wire, int type, String resource, String name, String value) {
    wire.eventually(
        describe(type, resource, name),
        (DescribeConfigsResponseData response) ->
            value.equals(response.results().get(0).configs().get(0).value()));
  }

  private static DescribeConfigsRequestData describe(int type, String resource, String... keys) {
    return new DescribeConfigsRequestData()
        .setIncludeSynonyms(true)
        .setResources(
            List.of(
                new DescribeConfigsRequestData.DescribeConfigsResource()
                    .setResourceType((byte) type)
                    .setResourceName(resource)
                    .setConfigurationKeys(keys.length == 0 ? null : List.of(keys))));
  }

  static IncrementalAlterConfigsRequestData edit(
      int type, String resource, String name, int operation, String value) {
    var altered =
        new IncrementalAlterConfigsRequestData.AlterConfigsResource()
            .setResourceType((byte) type)
            .setResourceName(resource);
    altered
        .configs()
        .add(
            new IncrementalAlterConfigsRequestData.AlterableConfig()
                .setName(name)
                .setConfigOperation((byte) operation)
                .setValue(value));
    var request = new IncrementalAlterConfigsRequestData();
    request.resources().add(altered);
    return request;
  }

  private static AlterConfigsRequestData replace(
      int type, String resource, String name, String value) {
    var altered =
        new AlterConfigsRequestData.AlterConfigsResource()
            .setResourceType((byte) type)
            .setResourceName(resource);
    altered
        .configs()
        .add(new AlterConfigsRequestData.AlterableConfig().setName(name).setValue(value));
    var request = new AlterConfigsRequestData();
    request.resources().add(altered);
    return request;
  }
}
