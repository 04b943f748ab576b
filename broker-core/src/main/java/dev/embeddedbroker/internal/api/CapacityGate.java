package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.internal.cluster.Capacity;
import dev.embeddedbroker.internal.protocol.Refusal;

/**
 * Refuses requests that leave something behind, once the broker is full. Produce checks each batch
 * itself.
 */
public final class CapacityGate {
  // A request of any API takes memory while it is parked.
  private static final int LARGE_REQUEST_BYTES = 16 * 1024;

  private CapacityGate() {}

  public static Stage before(Stage next, Capacity capacity) {
    return call -> {
      try {
        if (takesRoom(call)) {
          capacity.requireRoomForState(call.size());
        }
      } catch (Refusal full) {
        return call.refuse(full);
      }
      return next.serve(call);
    };
  }

  private static boolean takesRoom(Call<?, ?> call) {
    return switch (call.api()) {
      case PRODUCE, DELETE_TOPICS, DELETE_RECORDS, DELETE_GROUPS -> false;
      case JOIN_GROUP,
          SYNC_GROUP,
          OFFSET_COMMIT,
          CONSUMER_GROUP_HEARTBEAT,
          SHARE_GROUP_HEARTBEAT,
          STREAMS_GROUP_HEARTBEAT,
          ALTER_SHARE_GROUP_OFFSETS,
          INIT_PRODUCER_ID,
          ADD_PARTITIONS_TO_TXN,
          ADD_OFFSETS_TO_TXN,
          TXN_OFFSET_COMMIT,
          WRITE_TXN_MARKERS,
          CREATE_TOPICS,
          CREATE_PARTITIONS,
          ALTER_CONFIGS,
          CREATE_ACLS,
          ALTER_CLIENT_QUOTAS,
          INCREMENTAL_ALTER_CONFIGS,
          ALTER_USER_SCRAM_CREDENTIALS,
          CREATE_DELEGATION_TOKEN ->
          true;
      default -> call.size() > LARGE_REQUEST_BYTES;
    };
  }
}
