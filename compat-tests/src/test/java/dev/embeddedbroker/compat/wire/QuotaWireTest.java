package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.EntityData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.EntryData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.OpData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData.ComponentData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ProduceRequestData;

/** The client quota APIs, and the throttling that follows from them. */
class QuotaWireTest {
  private static final String BYTES = "producer_byte_rate";

  @WireCase(value = Api.ALTER_CLIENT_QUOTAS, on = SecuredBrokers.class)
  void checksEntitiesKeysAndValues(Wire wire) {
    String user = wire.name("user");
    for (double value :
        new double[] {0, -1, 1.5, 1e19, Double.NaN, Double.POSITIVE_INFINITY, 1024}) {
      wire.call(altering(entry(BYTES, value, "user", user)).setValidateOnly(true));
    }
    wire.call(
        altering(
                entry("nonsense", 1, "user", user),
                entry(BYTES, 1),
                entry(BYTES, 1, "group", user),
                entry(BYTES, 1, "user", ""),
                entry(BYTES, 1, "ip", "192.0.2.1"),
                entry("connection_creation_rate", 1, "client-id", user),
                entry("connection_creation_rate", 3e9, "ip", "192.0.2.2"),
                entry("connection_creation_rate", 1, "ip", "192.0.2.3"),
                entry("connection_creation_rate", 1, "ip", "::nonsense"),
                entry(BYTES, 1, "ip", "192.0.2.1", "user", user),
                entry("request_percentage", 0.5, "user", user, "client-id", null))
            .setValidateOnly(true));
    EntryData repeatedKey = entry(BYTES, 1, "user", user);
    repeatedKey.ops().add(repeatedKey.ops().get(0));
    wire.call(altering(repeatedKey));
    wire.call(describing(exactly("user", user)));
    wire.call(altering(entry(BYTES, 1, "user", user), entry(BYTES, 2, "user", user)));
    wire.eventually(
        describing(exactly("user", user)),
        (DescribeClientQuotasResponseData found) -> !found.entries().isEmpty());
    EntryData removal = entry(BYTES, 0, "user", user);
    removal.ops().add(new OpData().setKey("nonsense"));
    removal.ops().forEach(op -> op.setRemove(true));
    wire.call(altering(removal));
    wire.eventually(
        describing(exactly("user", user)),
        (DescribeClientQuotasResponseData found) -> found.entries().isEmpty());
  }

  @WireCase(value = Api.DESCRIBE_CLIENT_QUOTAS, on = SecuredBrokers.class)
  void describesByComponents(Wire wire) {
    String user = wire.name("user");
    set(
        wire,
        user,
        entry(BYTES, 1, "user", user),
        entry("consumer_byte_rate", 2, "user", user, "client-id", "app"),
        entry("controller_mutation_rate", 0.5, "user", user, "client-id", null));
    for (boolean strict : new boolean[] {false, true}) {
      wire.call(describing(exactly("user", user)).setStrict(strict));
      for (ComponentData client :
          List.of(
              exactly("client-id", "app"),
              component("client-id", 1, null),
              component("client-id", 2, null))) {
        wire.call(describing(exactly("user", user), client).setStrict(strict));
      }
    }
    for (ComponentData bad :
        List.of(
            exactly("", "a"),
            exactly("user", "a"),
            exactly("group", "a"),
            exactly("ip", "192.0.2.1"),
            exactly("client-id", null),
            component("client-id", 1, "a"),
            component("client-id", 2, "a"),
            component("client-id", 3, null))) {
      wire.call(describing(exactly("user", user), bad));
    }
  }

  @WireCase(value = Api.PRODUCE, from = 12, to = 12, on = SecuredBrokers.class)
  void aProducerOverItsQuotaIsToldToWaitAndMuted(Wire wire) {
    TestTopic topic = wire.createTopic("orders", 1);
    String client = wire.name("client");
    set(wire, client, entry(BYTES, 1, "user", "admin", "client-id", client));
    var request =
        ((ProduceRequestData) new Samples(topic, "", "").of(Api.PRODUCE)).setTransactionalId(null);
    // The first use is measured over ten seconds, however long it took, so the wait is exact.
    Link throttled = wire.connect().clientId(client);
    throttled.call(request);
    throttled.send(new ListGroupsRequestData()).expectParked();
    wire.call(request);
  }

  @WireCase(value = Api.CREATE_TOPICS, from = 5, on = SecuredBrokers.class)
  void topicsOverTheMutationQuotaAreRefusedFromVersionSix(Wire wire) {
    String client = wire.name("client");
    // Up to version 5 both topics are created. The debt is an hour, after a burst of 11 s.
    double rate = (wire.version() < 6 ? 2 : 1) / (3600.0 + 11);
    set(
        wire,
        client,
        entry("controller_mutation_rate", rate, "user", "admin", "client-id", client));
    var request = new CreateTopicsRequestData().setTimeoutMs(60_000);
    for (String label : List.of("a", "b")) {
      request
          .topics()
          .add(
              new CreateTopicsRequestData.CreatableTopic()
                  .setName(wire.name(label))
                  .setNumPartitions(1)
                  .setReplicationFactor((short) 1));
    }
    wire.connect().clientId(client).call(request);
  }

  /** Sets quotas that all name one user or client, and waits until they are in force. */
  private static void set(Wire wire, String name, EntryData... entries) {
    wire.quietly(altering(entries));
    wire.settle(
        describing(),
        (DescribeClientQuotasResponseData found) ->
            found.entries().stream().filter(entry -> entry.toString().contains(name)).count()
                == entries.length);
    // Kafka describes a quota just before it applies it, and applies changes in order.
    wire.createTopic("barrier", 1);
  }

  /** The entity is given as pairs of type and name. */
  private static EntryData entry(String key, double value, String... entity) {
    EntryData entry = new EntryData();
    entry.ops().add(new OpData().setKey(key).setValue(value));
    for (int i = 0; i < entity.length; i += 2) {
      entry.entity().add(new EntityData().setEntityType(entity[i]).setEntityName(entity[i + 1]));
    }
    return entry;
  }

  private static AlterClientQuotasRequestData altering(EntryData... entries) {
    return new AlterClientQuotasRequestData().setEntries(List.of(entries));
  }

  private static DescribeClientQuotasRequestData describing(ComponentData... components) {
    return new DescribeClientQuotasRequestData().setComponents(List.of(components));
  }

  private static ComponentData exactly(String type, String name) {
    return component(type, 0, name);
  }

  private static ComponentData component(String type, int matchType, String name) {
    return new ComponentData().setEntityType(type).setMatchType((byte) matchType).setMatch(name);
  }
}
