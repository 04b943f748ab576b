package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;

class FindCoordinatorWireTest {
  private static final String TOPIC_ID = Uuid.ONE_UUID.toString();

  @WireCase(Api.FIND_COORDINATOR)
  void findsGroups(Wire wire) {
    String group = wire.group("g");
    wire.call(find(0, group, "", group, "polygenelubricants"));
    wire.call(find(0, ""));
  }

  @WireCase(value = Api.FIND_COORDINATOR, from = 1)
  void findsTransactions(Wire wire) {
    wire.call(find(1, wire.transactionalId("t"), ""));
  }

  @WireCase(value = Api.FIND_COORDINATOR, from = 1)
  void findsSharePartitionsFromVersionSix(Wire wire) {
    String key = "g:" + TOPIC_ID + ":0";
    wire.settle(
        find(2, key),
        (FindCoordinatorResponseData found) -> found.coordinators().get(0).errorCode() == 0);
    wire.call(
        find(
            2,
            key,
            "a:" + key,
            key + ":",
            "g:" + TOPIC_ID + ":-1",
            "",
            "g",
            "g:id:0",
            " :" + TOPIC_ID + ":0",
            "g:" + TOPIC_ID + ":x"));
  }

  @WireCase(value = Api.FIND_COORDINATOR, from = 1)
  void refusesUnknownKeyTypes(Wire wire) {
    wire.call(find(3, "a", "b"));
    wire.call(find(-1, "a"));
    wire.call(find(3, "a").setCoordinatorKeys(List.of()));
  }

  static FindCoordinatorRequestData find(int keyType, String... keys) {
    return new FindCoordinatorRequestData()
        .setKeyType((byte) keyType)
        .setKey(keys[0])
        .setCoordinatorKeys(List.of(keys));
  }
}
