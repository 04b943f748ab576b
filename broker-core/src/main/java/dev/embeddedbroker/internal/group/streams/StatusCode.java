package dev.embeddedbroker.internal.group.streams;

import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.Status;

/** What a heartbeat's answer can tell a member besides its tasks. */
public enum StatusCode {
  STALE_TOPOLOGY(0),
  MISSING_SOURCE_TOPICS(1),
  INCORRECTLY_PARTITIONED_TOPICS(2),
  MISSING_INTERNAL_TOPICS(3),
  SHUTDOWN_APPLICATION(4),
  ASSIGNMENT_DELAYED(5),
  MISSING_CLIENT_TAGS(6);

  private final byte code;

  StatusCode(int code) {
    this.code = (byte) code;
  }

  public boolean isCodeOf(Status status) {
    return status.statusCode() == code;
  }

  Status with(String detail) {
    return new Status().setStatusCode(code).setStatusDetail(detail);
  }
}
