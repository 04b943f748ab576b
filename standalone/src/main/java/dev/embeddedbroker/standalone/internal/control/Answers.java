package dev.embeddedbroker.standalone.internal.control;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the calls answer. The JSON and its schemas both come from these, so their names are those of
 * the types in a generated client. Times are milliseconds since 1970.
 */
final class Answers {
  private Answers() {}

  record Done() {}

  record Created(int id) {}

  record BrokerInfo(
      String id,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String name,
      String bootstrapServers,
      String controlUrl,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String schemaRegistryUrl) {}

  record ReportInfo(String text, String html) {}

  record RequestInfo(
      Api api,
      int version,
      String clientId,
      int node,
      long time,
      boolean answered,
      Set<String> topics,
      Set<PartitionId> partitions,
      Set<String> groups,
      Set<String> transactionalIds,
      Set<ErrorCode> errors,
      List<String> faults) {}

  record ClockInfo(long now) {}

  record NodeInfo(int id, String address, boolean running) {}

  record NodeId(int node) {}

  record TopicInfo(boolean exists, int partitions, Map<Integer, Long> endOffsets) {}

  /** It is written as a line of a fixture file, so {@code openapi.json} spells its schema out. */
  record StoredRecord(@JsonValue RawValue line) {}

  record StoredCount(int stored) {}

  record GroupInfo(
      boolean exists,
      List<MemberInfo> members,
      Map<PartitionId, Long> committedOffsets,
      long lag,
      List<RebalanceInfo> rebalances) {}

  record MemberInfo(String memberId, String clientId, List<String> assignment) {}

  record RebalanceInfo(
      RebalanceCause cause,
      long startedAt,
      boolean finished,
      long longestPauseMs,
      List<String> moved) {}

  record FaultInfo(int hits, String description) {}
}
