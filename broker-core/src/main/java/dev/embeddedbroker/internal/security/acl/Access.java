package dev.embeddedbroker.internal.security.acl;

import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;

/** Decides what a caller may do. Every handler asks it what Kafka's handler would ask. */
public interface Access {
  /** For a broker with no authorizer. */
  Access UNRESTRICTED =
      new Access() {
        @Override
        public boolean allows(Caller caller, Operation operation, Resource kind, String name) {
          return true;
        }

        @Override
        public boolean allowsOnSome(Caller caller, Operation operation, Resource kind) {
          return true;
        }
      };

  boolean allows(Caller caller, Operation operation, Resource kind, String name);

  /** Whether there is any resource of the kind on which the caller may do it. */
  boolean allowsOnSome(Caller caller, Operation operation, Resource kind);

  default boolean allowsOnCluster(Caller caller, Operation operation) {
    return allows(caller, operation, Resource.CLUSTER, Resource.CLUSTER_NAME);
  }

  default void require(Caller caller, Operation operation, Resource kind, String name) {
    if (!allows(caller, operation, kind, name)) {
      throw new Refusal(kind.denial());
    }
  }

  default void requireOnCluster(Caller caller, Operation operation) {
    require(caller, operation, Resource.CLUSTER, Resource.CLUSTER_NAME);
  }

  /** The bit field that responses call "authorized operations" (KIP-430). */
  default int authorizedOperations(Caller caller, Resource kind, String name) {
    int bits = 0;
    for (Operation operation : kind.operations()) {
      bits |= allows(caller, operation, kind, name) ? 1 << operation.code() : 0;
    }
    return bits;
  }
}
