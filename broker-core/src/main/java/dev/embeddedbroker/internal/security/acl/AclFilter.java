package dev.embeddedbroker.internal.security.acl;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An ACL or a search for ACLs, in wire codes and unchecked. A null matches anything. */
public record AclFilter(
    byte kind,
    @Nullable String name,
    byte pattern,
    @Nullable String principal,
    @Nullable String host,
    byte operation,
    byte permission) {
  /** Kafka cannot parse a request that says UNKNOWN, and closes the connection. */
  public boolean saysUnknown() {
    return says(Acl.UNKNOWN);
  }

  /** Whether it has a code that only a search can have. */
  public boolean isVague() {
    return says(Acl.ANY) || pattern == Acl.MATCH;
  }

  public boolean matches(Acl acl) {
    return fits(kind, acl.kind().code())
        && fits(operation, acl.operation().code())
        && fits(permission, acl.permissionCode())
        && (principal == null || principal.equals(acl.principal()))
        && (host == null || host.equals(acl.host()))
        && (pattern == Acl.MATCH
            ? name == null || acl.covers(acl.kind(), name)
            : fits(pattern, acl.patternCode()) && (name == null || name.equals(acl.name())));
  }

  /** Refuses a search with codes that mean nothing. */
  public void requireKnownCodes() {
    if ((kind != Acl.ANY && findKind().isEmpty()) || pattern < Acl.ANY || pattern > Acl.PREFIXED) {
      throw invalid("Unknown patternFilter.");
    }
    if ((operation != Acl.ANY && findOperation().isEmpty())
        || permission < Acl.ANY
        || permission > Acl.ALLOW) {
      throw invalid("Unknown entryFilter.");
    }
  }

  /** The one ACL that this describes, or a Refusal that says why it is not one. */
  public Acl toAcl() {
    if (kind == Resource.CLUSTER.code() && !Resource.CLUSTER_NAME.equals(name)) {
      throw invalid("The only valid name for the CLUSTER resource is " + Resource.CLUSTER_NAME);
    }
    if (name == null || name.isEmpty()) {
      throw invalid("Invalid empty resource name");
    }
    Resource resource = findKind().orElseThrow(() -> invalid("Invalid resourceType UNKNOWN"));
    if (pattern != Acl.LITERAL && pattern != Acl.PREFIXED) {
      throw invalid("Invalid patternType UNKNOWN");
    }
    Operation action = findOperation().orElseThrow(() -> invalid("Invalid operation UNKNOWN"));
    if (permission != Acl.ALLOW && permission != Acl.DENY) {
      throw invalid("Invalid permissionType UNKNOWN");
    }
    if (principal == null || !principal.contains(":")) {
      throw invalid(
          "Could not parse principal from `"
              + principal
              + "` (no colon is present separating the principal type from the principal name)");
    }
    return new Acl(
        resource,
        name,
        pattern == Acl.PREFIXED,
        principal,
        checkedHost(),
        action,
        permission == Acl.ALLOW);
  }

  private String checkedHost() {
    if (host == null || host.isEmpty()) {
      throw invalid("Host pattern cannot be null or empty");
    }
    if (host.contains("/")) {
      try {
        Subnet.parse(host);
      } catch (IllegalArgumentException e) {
        throw invalid("Invalid CIDR notation '" + host + "': " + e.getMessage());
      }
    }
    return host;
  }

  private boolean says(byte code) {
    return kind == code || pattern == code || operation == code || permission == code;
  }

  private Optional<Resource> findKind() {
    return Arrays.stream(Resource.values()).filter(each -> each.code() == kind).findFirst();
  }

  private Optional<Operation> findOperation() {
    return Arrays.stream(Operation.values()).filter(each -> each.code() == operation).findFirst();
  }

  private static boolean fits(byte wanted, byte actual) {
    return wanted == Acl.ANY || wanted == actual;
  }

  private static Refusal invalid(String message) {
    return new Refusal(ErrorCode.INVALID_REQUEST, message);
  }
}
