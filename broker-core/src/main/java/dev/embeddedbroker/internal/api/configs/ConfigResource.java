package dev.embeddedbroker.internal.api.configs;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.config.ConfigScope;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A resource as a request names it. Its type may be one that does not exist. */
record ConfigResource(byte type, String name) {
  static Subject subjectOf(List<ConfigResource> resources) {
    return Subject.NONE
        .withTopics(namesIn(ConfigScope.TOPIC, resources))
        .withGroups(namesIn(ConfigScope.GROUP, resources));
  }

  @Nullable ConfigScope scope() {
    return ConfigScope.of(type);
  }

  /** Topics and groups have ACLs of their own, and the cluster's guard the rest. */
  void require(Access access, Caller caller, Operation operation) {
    if (scope() == ConfigScope.TOPIC) {
      access.require(caller, operation, Resource.TOPIC, name);
    } else if (scope() == ConfigScope.GROUP) {
      access.require(caller, operation, Resource.GROUP, name);
    } else {
      access.requireOnCluster(caller, operation);
    }
  }

  /** The id in the name of a node's resource. */
  int nodeId(String noun) {
    try {
      return Integer.parseInt(name);
    } catch (NumberFormatException e) {
      throw invalid(noun + " id must be an integer, but it is: " + name);
    }
  }

  static Refusal invalid(String message) {
    return new Refusal(ErrorCode.INVALID_REQUEST, message);
  }

  private static List<String> namesIn(ConfigScope scope, List<ConfigResource> resources) {
    return resources.stream()
        .filter(resource -> resource.scope() == scope)
        .map(ConfigResource::name)
        .toList();
  }
}
