package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ClassicPeer.commitRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.describeRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.offsetFetchRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.stable;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;

/** DescribeGroups, ListGroups and DeleteGroups, on classic groups. */
class GroupAdminWireTest {
  @WireCase(Api.DESCRIBE_GROUPS)
  void describesEveryState(Wire wire) {
    String group = wire.group("g");
    wire.awaitGroupCoordinator("");
    wire.call(describeRequest(group, "", group).setIncludeAuthorizedOperations(true));
    wire.call(describeRequest());
    walkThroughStates(wire, group, () -> wire.call(describeRequest(group)));
    wire.call(describeRequest(group).setIncludeAuthorizedOperations(true));
  }

  @WireCase(Api.LIST_GROUPS)
  void listsEveryState(Wire wire) {
    walkThroughStates(wire, wire.group("g"), () -> list(wire, new ListGroupsRequestData()));
  }

  @WireCase(value = Api.LIST_GROUPS, from = 4)
  void filtersByStateAndType(Wire wire) {
    wire.call(commitRequest(wire.group("simple"), wire.createTopic("t", 1), 0, 1));
    stable(new ClassicPeer(wire, wire.group("stable"), "a").speaking("connect", "eager"));
    for (String state : List.of("Stable", "EMPTY", " empty ", "nonsense", "")) {
      list(wire, new ListGroupsRequestData().setStatesFilter(List.of(state)));
    }
    for (String type : List.of("classic", "CLASSIC", " classic", "consumer", "nonsense", "")) {
      list(wire, new ListGroupsRequestData().setTypesFilter(List.of(type)));
    }
    list(
        wire,
        new ListGroupsRequestData()
            .setStatesFilter(List.of("Stable", "Dead"))
            .setTypesFilter(List.of("share", "classic")));
  }

  @WireCase(Api.DELETE_GROUPS)
  void deletesOnlyEmptyGroups(Wire wire) {
    String busy = wire.group("busy");
    String idle = wire.group("idle");
    wire.awaitGroupCoordinator("");
    ClassicPeer a = stable(new ClassicPeer(wire, busy, "a")).get(0);
    wire.call(commitRequest(idle, wire.createTopic("t", 1), 0, 1));
    wire.call(delete(busy, idle, idle, wire.group("none"), ""));
    wire.call(offsetFetchRequest(idle));
    wire.call(delete());
    wire.call(a.leaveRequest());
    wire.call(delete(busy, idle));
    new ClassicPeer(wire, busy, "b").join();
  }

  static DeleteGroupsRequestData delete(String... groups) {
    return new DeleteGroupsRequestData().setGroupsNames(List.of(groups));
  }

  static void list(Wire wire, ListGroupsRequestData request) {
    // Kafka refuses while any one of its coordinators is loading.
    wire.settle(request, (ListGroupsResponseData all) -> all.errorCode() == 0);
    wire.callForOwnEntries(request);
  }

  private static void walkThroughStates(Wire wire, String group, Runnable look) {
    ClassicPeer a = new ClassicPeer(wire, group, "a").instance("i");
    ClassicPeer b = new ClassicPeer(wire, group, "b");
    a.join();
    look.run();
    a.sync(a);
    look.run();
    b.startJoin();
    look.run();
    wire.call(a.leaveRequest());
    b.finishJoin();
    look.run();
    wire.call(b.leaveRequest());
    look.run();
  }
}
