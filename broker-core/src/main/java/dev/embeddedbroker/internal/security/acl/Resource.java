package dev.embeddedbroker.internal.security.acl;

import dev.embeddedbroker.ErrorCode;
import java.util.List;

/** The kinds of thing that ACLs guard, with their wire codes. */
public enum Resource {
  TOPIC(2, ErrorCode.TOPIC_AUTHORIZATION_FAILED),
  GROUP(3, ErrorCode.GROUP_AUTHORIZATION_FAILED),
  CLUSTER(4, ErrorCode.CLUSTER_AUTHORIZATION_FAILED),
  TRANSACTIONAL_ID(5, ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED),
  DELEGATION_TOKEN(6, ErrorCode.DELEGATION_TOKEN_AUTHORIZATION_FAILED),
  USER(7, ErrorCode.DELEGATION_TOKEN_AUTHORIZATION_FAILED);

  /** The name of the one resource of kind CLUSTER. */
  public static final String CLUSTER_NAME = "kafka-cluster";

  private final byte code;
  private final ErrorCode denial;

  Resource(int code, ErrorCode denial) {
    this.code = (byte) code;
    this.denial = denial;
  }

  public byte code() {
    return code;
  }

  public ErrorCode denial() {
    return denial;
  }

  /** The operations that mean something for this kind. */
  public List<Operation> operations() {
    return switch (this) {
      case TOPIC ->
          List.of(
              Operation.READ,
              Operation.WRITE,
              Operation.CREATE,
              Operation.DESCRIBE,
              Operation.DELETE,
              Operation.ALTER,
              Operation.DESCRIBE_CONFIGS,
              Operation.ALTER_CONFIGS);
      case GROUP ->
          List.of(
              Operation.READ,
              Operation.DESCRIBE,
              Operation.DELETE,
              Operation.DESCRIBE_CONFIGS,
              Operation.ALTER_CONFIGS);
      case CLUSTER ->
          List.of(
              Operation.CREATE,
              Operation.CLUSTER_ACTION,
              Operation.DESCRIBE_CONFIGS,
              Operation.ALTER_CONFIGS,
              Operation.IDEMPOTENT_WRITE,
              Operation.ALTER,
              Operation.DESCRIBE);
      case TRANSACTIONAL_ID ->
          List.of(Operation.DESCRIBE, Operation.WRITE, Operation.TWO_PHASE_COMMIT);
      case DELEGATION_TOKEN -> List.of(Operation.DESCRIBE);
      case USER -> List.of(Operation.CREATE_TOKENS, Operation.DESCRIBE_TOKENS);
    };
  }
}
