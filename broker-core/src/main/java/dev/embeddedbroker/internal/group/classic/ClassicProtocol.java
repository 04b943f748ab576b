package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Caller;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;

/**
 * A group that serves members of the classic protocol. A method may throw a Refusal instead of
 * answering, and may answer before it returns.
 */
public interface ClassicProtocol {
  void join(JoinGroupRequestData request, Caller caller, Consumer<JoinGroupResponseData> answer);

  void sync(SyncGroupRequestData request, Caller caller, Consumer<SyncGroupResponseData> answer);

  ErrorCode heartbeat(HeartbeatRequestData request, Caller caller);

  /** Returns the outcome for each member, in order. */
  List<ErrorCode> leave(List<LeaveGroupRequestData.MemberIdentity> members);
}
