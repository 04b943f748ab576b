package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.protocol.Caller;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which requests a rule is for. A part that is null, or no APIs at all, fits any request. */
public record Selector(
    Set<Api> apis,
    @Nullable String topic,
    @Nullable Integer partition,
    @Nullable String group,
    @Nullable String transactionalId,
    @Nullable String clientId,
    @Nullable Integer node) {

  public static Selector of(Set<Api> apis) {
    return new Selector(apis, null, null, null, null, null, null);
  }

  public Selector withTopic(String name, @Nullable Integer index) {
    return new Selector(apis, name, index, group, transactionalId, clientId, node);
  }

  public Selector withGroup(String id) {
    return new Selector(apis, topic, partition, id, transactionalId, clientId, node);
  }

  public Selector withTransactionalId(String id) {
    return new Selector(apis, topic, partition, group, id, clientId, node);
  }

  public Selector withClientId(String id) {
    return new Selector(apis, topic, partition, group, transactionalId, id, node);
  }

  public Selector withNode(int id) {
    return new Selector(apis, topic, partition, group, transactionalId, clientId, id);
  }

  boolean covers(Api api) {
    return apis.isEmpty() || apis.contains(api);
  }

  boolean covers(PartitionId id) {
    return (topic == null || topic.equals(id.topic()))
        && (partition == null || partition == id.partition());
  }

  boolean matches(Call<?, ?> call, Groups groups) {
    Subject subject = call.subject();
    Caller caller = call.caller();
    // A consumer's last fetch only ends its session, and is not what a rule for fetches means.
    boolean emptyFetch = call.api() == Api.FETCH && subject.partitions().isEmpty();
    return covers(call.api())
        && (apis.isEmpty() || !emptyFetch)
        && (clientId == null || clientId.equals(caller.clientId()))
        && (node == null || node == caller.nodeId())
        && (topic == null || subject.topics().contains(topic))
        && (partition == null || subject.partitions().stream().anyMatch(this::covers))
        && (transactionalId == null || subject.transactionalIds().contains(transactionalId))
        && (group == null || isAbout(group, call, groups));
  }

  private static boolean isAbout(String groupId, Call<?, ?> call, Groups groups) {
    if (!call.subject().groups().isEmpty()) {
      return call.subject().groups().contains(groupId);
    }
    GroupState state = groups.find(groupId);
    return state != null
        && state.members().stream().anyMatch(m -> m.clientId().equals(call.caller().clientId()));
  }

  @Override
  public String toString() {
    return (apis.isEmpty()
            ? "any request"
            : apis.stream().map(Api::name).collect(Collectors.joining(" or ")))
        + (partition == null ? quoted(" for topic", topic) : " for " + topic + "-" + partition)
        + quoted(" of group", group)
        + quoted(" of transactional id", transactionalId)
        + quoted(" from client", clientId)
        + (node == null ? "" : " to node " + node);
  }

  private static String quoted(String label, @Nullable String name) {
    return name == null ? "" : label + " \"" + name + "\"";
  }
}
