package dev.embeddedbroker.standalone.internal.control;

import static dev.embeddedbroker.standalone.internal.control.Operation.TIMEOUT;
import static dev.embeddedbroker.standalone.internal.control.Operation.doing;
import static dev.embeddedbroker.standalone.internal.control.Operation.listing;
import static dev.embeddedbroker.standalone.internal.control.Operation.of;

import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.Rival;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.standalone.internal.control.Answers.Created;
import dev.embeddedbroker.standalone.internal.control.Answers.GroupInfo;
import dev.embeddedbroker.standalone.internal.control.Answers.MemberInfo;
import dev.embeddedbroker.standalone.internal.control.Answers.NodeId;
import dev.embeddedbroker.standalone.internal.control.Answers.RebalanceInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The calls about groups. */
final class GroupOperations {
  private GroupOperations() {}

  static List<Operation> all() {
    return List.of(
        of(
            "GET /groups/{group}",
            "Describes a group, which need not exist. A partition is named as in orders-0.",
            GroupInfo.class,
            request -> describe(request.group())),
        listing(
            "POST /groups/{group}/await-stable",
            "Waits until the group has that many members and no rebalance.",
            MemberInfo.class,
            request ->
                describe(
                    request.group().awaitStable(request.integer("members"), request.timeout())),
            "members:integer!",
            TIMEOUT),
        doing(
            "POST /groups/{group}/await-caught-up",
            "Waits until the group has no lag.",
            request -> request.group().awaitCaughtUp(request.timeout()),
            TIMEOUT),
        doing(
            "POST /groups/{group}/force-rebalance",
            "Starts a rebalance that no member asked for.",
            request -> request.group().forceRebalance()),
        doing(
            "POST /groups/{group}/evict",
            "Removes a member, as the end of its session would.",
            GroupOperations::evict,
            "memberId:string!"),
        doing(
                "POST /groups/{group}/rewind",
                "Makes the group read again, from its first records or from offsets such as {\"orders-0\": 3}.",
                GroupOperations::rewind,
                "offsets:object")
            .where("offsets", long.class),
        of(
            "GET /groups/{group}/coordinator",
            "Gives the node that coordinates the group.",
            NodeId.class,
            request -> new NodeId(request.group().coordinator().id())),
        doing(
            "POST /groups/{group}/move-coordinator",
            "Hands the group to another node.",
            request -> request.group().moveCoordinator(request.integer("node")),
            "node:integer!"),
        of(
            "POST /groups/{group}/rivals",
            "Adds a member that takes its share of the partitions, and reads nothing.",
            Created.class,
            request -> new Created(request.hosted().keep(request.group().addRival()))),
        doing(
            "POST /rivals/{rival}/leave",
            "Makes a rival leave.",
            request -> request.hosted().find(Rival.class, request.variable("rival")).leave()),
        doing(
            "POST /rivals/{rival}/die",
            "Makes a rival fall silent.",
            request -> request.hosted().find(Rival.class, request.variable("rival")).die()));
  }

  private static void evict(Request request) {
    Group group = request.group();
    group.evict(
        group.members().stream()
            .filter(member -> member.memberId().equals(request.text("memberId")))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "The group has no member " + Words.quoted(request.text("memberId")))));
  }

  private static void rewind(Request request) {
    Map<PartitionId, Long> offsets = new HashMap<>();
    request
        .fields()
        .path("offsets")
        .forEachEntry(
            (name, offset) -> {
              if (!name.matches(".+-\\d{1,9}") || !offset.isIntegralNumber()) {
                throw new IllegalArgumentException("The offsets must be like {\"orders-0\": 3}");
              }
              int dash = name.lastIndexOf('-');
              offsets.put(
                  new PartitionId(
                      name.substring(0, dash), Integer.parseInt(name.substring(dash + 1))),
                  offset.asLong());
            });
    if (request.has("offsets")) {
      request.group().rewind(offsets);
    } else {
      request.group().rewind();
    }
  }

  private static GroupInfo describe(Group group) {
    return new GroupInfo(
        group.exists(),
        describe(group.members()),
        group.committedOffsets(),
        group.lag(),
        group.rebalances().stream().map(GroupOperations::describe).toList());
  }

  private static RebalanceInfo describe(Rebalance rebalance) {
    return new RebalanceInfo(
        rebalance.cause(),
        rebalance.startedAt().toEpochMilli(),
        rebalance.finishedAt().isPresent(),
        rebalance.longestPause().toMillis(),
        rebalance.moves().stream().map(move -> move.partition().toString()).toList());
  }

  private static List<MemberInfo> describe(List<Member> members) {
    return members.stream()
        .map(
            member ->
                new MemberInfo(
                    member.memberId(),
                    member.clientId(),
                    member.assignment().stream().map(PartitionId::toString).toList()))
        .toList();
  }
}
