package dev.embeddedbroker.internal.api.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;

/** The checks that all four requests of a classic member start with. */
final class MemberRequests {
  private MemberRequests() {}

  static void check(Domain domain, String groupId, Caller caller) {
    checkAccess(domain, groupId, caller);
    domain.groups().requireCoordinator(groupId, caller);
  }

  static void checkAccess(Domain domain, String groupId, Caller caller) {
    domain.access().require(caller, Operation.READ, Resource.GROUP, groupId);
    if (groupId.isEmpty()) {
      throw new Refusal(ErrorCode.INVALID_GROUP_ID);
    }
  }
}
