package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a coordinator's answer back until the replicas in sync have what it wrote for the request.
 */
public final class CoordinatorWrites implements Stage {
  private final Domain domain;
  private final Stage next;

  public CoordinatorWrites(Domain domain, Stage next) {
    this.domain = domain;
    this.next = next;
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    Partition home = homeOf(call);
    if (home == null) {
      return next.serve(call);
    }
    long before = home.endOffset();
    Reply<?> reply = next.serve(call);
    if (home.endOffset() == before || home.log().highWatermark() == home.endOffset()) {
      return reply;
    }
    Reply<?> later = Reply.parked();
    domain
        .cluster()
        .replicationWaits()
        .await(
            home,
            home.endOffset(),
            timeoutMillis(call, home),
            error ->
                (error == ErrorCode.NONE
                        ? reply
                        : call.refuse(
                            new Refusal(
                                error == ErrorCode.REQUEST_TIMED_OUT
                                    ? ErrorCode.COORDINATOR_NOT_AVAILABLE
                                    : ErrorCode.NOT_COORDINATOR)))
                    .whenSettled(later::settle));
    return later;
  }

  private int timeoutMillis(Call<?, ?> call, Partition home) {
    return home.topic().name().equals(InternalTopic.OFFSETS.topicName())
        ? domain.configs().broker().getInt("offsets.commit.timeout.ms")
        : domain
            .transactions()
            .describe(call.subject().transactionalIds().iterator().next(), home.leader())
            .timeoutMillis();
  }

  private @Nullable Partition homeOf(Call<?, ?> call) {
    Api api = call.api();
    boolean commits = api == Api.OFFSET_COMMIT || api == Api.TXN_OFFSET_COMMIT;
    boolean transacts =
        api == Api.END_TXN
            || api == Api.INIT_PRODUCER_ID
            || api == Api.ADD_OFFSETS_TO_TXN
            || api == Api.ADD_PARTITIONS_TO_TXN;
    if (!(commits || transacts) || domain.cluster().nodes().size() == 1) {
      return null;
    }
    InternalTopic topic = commits ? InternalTopic.OFFSETS : InternalTopic.TRANSACTIONS;
    Set<String> keys = commits ? call.subject().groups() : call.subject().transactionalIds();
    return keys.size() != 1 || domain.cluster().topic(topic.topicName()) == null
        ? null
        : domain.cluster().homeOf(topic, keys.iterator().next());
  }
}
