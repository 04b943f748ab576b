package dev.embeddedbroker.simulation;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Requests;
import dev.embeddedbroker.internal.group.classic.ConsumerBytes;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiMessage;

/** A member of the classic protocol, which gives up all its partitions before each join. */
final class ClassicMember extends GroupMember {
  private int generation = -1;
  private boolean joined;
  private boolean synced;
  private int partitionsAsLeader;
  private List<String> followers = List.of();

  ClassicMember(Simulation sim) {
    super(sim);
  }

  @Override
  void act() {
    if (leaving) {
      owned.clear();
      send(
          coordinator(),
          new LeaveGroupRequestData()
              .setGroupId(Simulation.GROUP)
              .setMembers(
                  List.of(new LeaveGroupRequestData.MemberIdentity().setMemberId(memberId))),
          5,
          response -> gone = true);
    } else if (!joined
        || (synced && !followers.isEmpty() && partitionsAsLeader != sim.inputPartitions())) {
      join();
    } else if (!synced) {
      sync();
    } else if (!commitsNow(generation)) {
      send(
          coordinator(),
          new HeartbeatRequestData()
              .setGroupId(Simulation.GROUP)
              .setMemberId(memberId)
              .setGenerationId(generation),
          4,
          (HeartbeatResponseData response) -> succeeded(response.errorCode(), response));
    }
  }

  private void join() {
    owned.clear();
    joined = false;
    synced = false;
    send(
        coordinator(),
        Requests.join(Simulation.GROUP, memberId, Requests.subscription(Simulation.INPUT))
            .setSessionTimeoutMs(Simulation.TIMEOUT)
            .setRebalanceTimeoutMs(Simulation.TIMEOUT),
        9,
        (JoinGroupResponseData response) -> {
          if (response.errorCode() == ErrorCode.MEMBER_ID_REQUIRED.code()) {
            memberId = response.memberId();
          } else if (succeeded(response.errorCode(), response)) {
            joined = true;
            generation = response.generationId();
            followers =
                response.members().stream()
                    .map(JoinGroupResponseData.JoinGroupResponseMember::memberId)
                    .toList();
            partitionsAsLeader = sim.inputPartitions();
          }
        });
  }

  private void sync() {
    SyncGroupRequestData request =
        new SyncGroupRequestData()
            .setGroupId(Simulation.GROUP)
            .setMemberId(memberId)
            .setGenerationId(generation)
            .setProtocolType("consumer")
            .setProtocolName("range");
    for (int i = 0; i < followers.size(); i++) {
      int place = i;
      // The shares rotate, so a stale assignment would overlap a new one.
      List<Integer> share =
          IntStream.range(0, partitionsAsLeader)
              .filter(partition -> (partition + generation) % followers.size() == place)
              .boxed()
              .toList();
      request
          .assignments()
          .add(
              new SyncGroupRequestData.SyncGroupRequestAssignment()
                  .setMemberId(followers.get(i))
                  .setAssignment(Requests.assignment(Simulation.INPUT, share)));
    }
    send(
        coordinator(),
        request,
        5,
        (SyncGroupResponseData response) -> {
          synced = succeeded(response.errorCode(), response);
          joined = synced;
          if (synced) {
            ConsumerBytes.partitionsOf(ConsumerBytes.assignment(response.assignment()))
                .forEach(id -> owned.add(id.partition()));
          }
        });
  }

  private boolean succeeded(short code, ApiMessage response) {
    ErrorCode error = ErrorCode.of(code);
    switch (error) {
      case NONE, NOT_COORDINATOR, COORDINATOR_NOT_AVAILABLE -> {}
      case REBALANCE_IN_PROGRESS, ILLEGAL_GENERATION -> joined = false;
      case UNKNOWN_MEMBER_ID -> {
        joined = false;
        owned.clear();
        memberId = "";
      }
      default -> throw unexpected(response);
    }
    return error == ErrorCode.NONE;
  }
}
