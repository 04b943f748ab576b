package dev.embeddedbroker.internal.intercept;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Leadership;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.fault.ArmedFault;
import dev.embeddedbroker.internal.hooks.Action;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.internal.hooks.SkippedRecords;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** One observed request on its way to its handler and back. */
final class HeldExchange implements Exchange {
  private static final long LATEST_OFFSET = -1;
  // From these versions on, each transaction has an epoch of its own.
  private static final int PRODUCE_OF_NEW_TRANSACTIONS = 12;
  private static final int END_TXN_OF_NEW_TRANSACTIONS = 5;

  final Reply<ApiMessage> reply = Reply.parked();
  private final Interception stage;
  private final Domain domain;
  private final Call<?, ?> call;
  private final @Nullable Gate gate;
  private final List<Call<?, ?>> queued = new ArrayList<>();
  private List<Action> actions;
  private List<Action> reads = List.of();
  private boolean begun;
  private @Nullable Outcome answer;

  HeldExchange(Interception stage, Call<?, ?> call, @Nullable Gate gate) {
    this.stage = stage;
    this.domain = stage.parts.domain();
    this.call = call;
    this.gate = gate;
    this.actions = stage.actions.askedBy(call);
    reply.onQueued(queued::add);
  }

  @Override
  public Api api() {
    return call.api();
  }

  @Override
  public String clientId() {
    return call.caller().clientId();
  }

  @Override
  public @Nullable Instance instance() {
    return gate == null ? null : gate.instance;
  }

  @Override
  public List<Action> actions() {
    return actions;
  }

  @Override
  public List<Action> reads() {
    return reads;
  }

  @Override
  public Set<Trait> traits(@Nullable Action action) {
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    BiConsumer<Trait, Boolean> has =
        (trait, holds) -> {
          if (holds) {
            traits.add(trait);
          }
        };
    boolean transactional = !call.subject().transactionalIds().isEmpty();
    int newFrom = api() == Api.PRODUCE ? PRODUCE_OF_NEW_TRANSACTIONS : END_TXN_OF_NEW_TRANSACTIONS;
    has.accept(Trait.TRANSACTIONAL, transactional);
    has.accept(Trait.OLD_TRANSACTION_PROTOCOL, transactional && call.caller().version() < newFrom);
    has.accept(Trait.SHARED, isShared());
    has.accept(Trait.REPLICATED, action != null && canChangeLeader(action));
    has.accept(Trait.CLOSING, gate != null && gate.isClosing());
    has.accept(
        Trait.ACKS_ALL,
        call.request() instanceof ProduceRequestData produce && produce.acks() == -1);
    has.accept(Trait.LEADER_EPOCH, tellsLeaderEpoch());
    has.accept(
        Trait.END_OFFSET, offsetsAsked().anyMatch(asked -> asked.timestamp() == LATEST_OFFSET));
    has.accept(Trait.SYNC_GROUP, api() == Api.SYNC_GROUP);
    return traits;
  }

  @Override
  public List<Integer> timeoutsMillis() {
    ApiMessage request = call.request();
    Stream<Integer> told =
        switch (api()) {
          case PRODUCE -> Stream.of(((ProduceRequestData) request).timeoutMs());
          case JOIN_GROUP ->
              Stream.of(
                  ((JoinGroupRequestData) request).sessionTimeoutMs(),
                  ((JoinGroupRequestData) request).rebalanceTimeoutMs());
          case CONSUMER_GROUP_HEARTBEAT ->
              Stream.of(
                  ((ConsumerGroupHeartbeatRequestData) request).rebalanceTimeoutMs(),
                  domain.configs().broker().getInt("group.consumer.session.timeout.ms"));
          case INIT_PRODUCER_ID ->
              Stream.of(((InitProducerIdRequestData) request).transactionTimeoutMs());
          default -> Stream.of();
        };
    return told.filter(millis -> millis > 0 && millis < Integer.MAX_VALUE).toList();
  }

  @Override
  public List<SkippedRecords> skips() {
    List<SkippedRecords> skips = new ArrayList<>();
    if (api() == Api.LIST_OFFSETS) {
      for (var topic : ((ListOffsetsRequestData) call.request()).topics()) {
        for (var asked : topic.partitions()) {
          Partition partition = domain.cluster().partition(topic.name(), asked.partitionIndex());
          if (partition != null && asked.timestamp() == LATEST_OFFSET) {
            stage.groupsOf(instance()).forEach(group -> addSkip(skips, group.id(), partition));
          }
        }
      }
    }
    return skips;
  }

  @Override
  public boolean isNewsOfARebalance() {
    ApiMessage response = answer == null ? null : answer.response();
    return api() == Api.JOIN_GROUP
        || Actions.joins(call)
        || (response instanceof HeartbeatResponseData classic && classic.errorCode() != 0)
        || (response instanceof ConsumerGroupHeartbeatResponseData beat
            && (beat.errorCode() != 0 || beat.assignment() != null));
  }

  @Override
  public boolean hasEnded() {
    return reply.isSettled();
  }

  @Override
  public void whenEnded(Consumer<@Nullable Set<ErrorCode>> listener) {
    reply.whenSettled(
        outcome -> {
          ApiMessage response = outcome.response();
          listener.accept(response == null ? null : ErrorScanner.errorsIn(response));
        });
  }

  @Override
  public void proceed() {
    if (answer != null) {
      reply.settle(answer);
    } else if (!begun && (gate == null || !gate.isShut())) {
      begun = true;
      stage.refused.errorFor(call.request()).ifPresentOrElse(this::refuse, this::work);
    }
  }

  @Override
  public void hangUp() {
    reply.settle(Outcome.HANG_UP);
  }

  @Override
  public void refuse(ErrorCode error) {
    if (answer == null) {
      stage.refused.add(call.request(), error);
    }
    refuseAlone(error);
  }

  @Override
  public void refuseAlone(ErrorCode error) {
    // These must be served in part, which keeps a session in step and the list of nodes whole.
    if (!begun && (api() == Api.FETCH || api() == Api.METADATA || isShared())) {
      ArmedFault fault = stage.parts.faults().failOnly(call, error);
      reply.whenSettled(outcome -> fault.remove());
      proceed();
    } else {
      call.refuse(new Refusal(error)).whenSettled(reply::settle);
    }
  }

  @Override
  public void limitToOneBatch() {
    // The first batch goes out even when it is over the limit (KIP-74).
    if (api() == Api.FETCH) {
      ((FetchRequestData) call.request()).setMaxBytes(1);
    } else if (api() == Api.SHARE_FETCH
        && ((ShareFetchRequestData) call.request()).maxRecords() > 0) {
      ((ShareFetchRequestData) call.request()).setMaxRecords(1);
    }
  }

  @Override
  public boolean canChangeLeader(Action action) {
    return !replicated(action).isEmpty() && !domain.cluster().isDegraded();
  }

  @Override
  public void moveLeader(Action action) {
    for (Partition partition : replicated(action)) {
      partition.inSyncReplicas().stream()
          .filter(node -> node != partition.leader())
          .findFirst()
          .ifPresent(node -> leadership().moveLeader(partition, node));
    }
  }

  @Override
  public void proceedAndCrashLeader(Action action) {
    int leader = call.caller().nodeId();
    List<Integer> followers =
        domain.cluster().nodes().stream().map(ClusterNode::id).filter(id -> id != leader).toList();
    followers.forEach(leadership()::pauseReplication);
    proceed();
    stage.parts.gates().disconnect(peer -> peer.nodeId() == leader);
    leadership().crashNode(leader);
    leadership().startNode(leader);
    followers.forEach(leadership()::resumeReplication);
  }

  @Override
  public void note(String fault) {
    stage.parts.faults().note(call, fault);
  }

  private void work() {
    Reply<?> work = stage.work(call);
    reply.onAbandon(work::abandon).onQueued(work::queued);
    queued.forEach(work::queued);
    if (reply.isSettled()) {
      work.abandon();
      return;
    }
    work.whenSettled(
        outcome -> {
          answer = outcome;
          reads = stage.actions.deliveredBy(api(), outcome.response());
          if (outcome.response() instanceof ProduceResponseData written) {
            actions = stage.actions.writes((ProduceRequestData) call.request(), written);
          }
          stage.observer.answered(this);
        });
  }

  private void addSkip(List<SkippedRecords> skips, String groupId, Partition partition) {
    long end = partition.log().highWatermark();
    long start = stage.parts.positions().startOf(groupId, partition.id()).orElse(end);
    if (start < end && domain.groups().offsets().find(groupId, partition.id()) == null) {
      skips.add(new SkippedRecords(groupId, partition.id(), start, end));
    }
  }

  private boolean tellsLeaderEpoch() {
    return call.request() instanceof FetchRequestData fetch
        ? fetch.topics().stream()
            .flatMap(topic -> topic.partitions().stream())
            .anyMatch(asked -> asked.currentLeaderEpoch() >= 0)
        : offsetsAsked().anyMatch(asked -> asked.currentLeaderEpoch() >= 0);
  }

  private Stream<ListOffsetsRequestData.ListOffsetsPartition> offsetsAsked() {
    return call.request() instanceof ListOffsetsRequestData list
        ? list.topics().stream().flatMap(topic -> topic.partitions().stream())
        : Stream.of();
  }

  private boolean isShared() {
    return api() == Api.SHARE_FETCH || api() == Api.SHARE_ACKNOWLEDGE;
  }

  /** The partitions whose leader serves the action, as far as they have another replica in sync. */
  private List<Partition> replicated(Action action) {
    Cluster cluster = domain.cluster();
    if (cluster.nodes().size() == 1) {
      return List.of();
    }
    Stream<Partition> served =
        switch (action.kind()) {
          case READ, WRITE -> {
            // A fetch in a session need not name its partitions.
            ClusterTopic topic = cluster.topic(action.name());
            yield (topic == null ? Stream.<Partition>of() : topic.partitions().stream())
                .filter(
                    each ->
                        action.kind() == Action.Kind.READ
                            ? each.leader() == call.caller().nodeId()
                            : call.subject().partitions().contains(each.id()));
          }
          case COMMIT, JOIN -> Stream.of(cluster.homeOf(InternalTopic.OFFSETS, action.name()));
          case END_TRANSACTION ->
              call.subject().transactionalIds().stream()
                  .map(id -> cluster.homeOf(InternalTopic.TRANSACTIONS, id));
        };
    return served.filter(partition -> partition.inSyncReplicas().size() > 1).toList();
  }

  private Leadership leadership() {
    return new Leadership(
        domain.cluster(), domain.features(), domain.configs().broker(), domain.time());
  }
}
