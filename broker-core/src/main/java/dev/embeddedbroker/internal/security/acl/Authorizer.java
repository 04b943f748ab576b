package dev.embeddedbroker.internal.security.acl;

import dev.embeddedbroker.internal.protocol.Caller;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Holds the ACLs and decides by them, as Kafka's standard authorizer does. */
public final class Authorizer implements Access {
  // The name that Kafka tries first when asked about any resource of a kind.
  private static final String ARBITRARY_NAME = "hardcode";

  private final Set<Acl> acls = new LinkedHashSet<>();
  private final Set<String> superUsers;
  private final boolean allowsIfNoAcl;

  public Authorizer(Set<String> superUsers, boolean allowsIfNoAcl) {
    this.superUsers = Set.copyOf(superUsers);
    this.allowsIfNoAcl = allowsIfNoAcl;
  }

  public void add(Acl acl) {
    acls.add(acl);
  }

  public void remove(Acl acl) {
    acls.remove(acl);
  }

  public List<Acl> matching(AclFilter filter) {
    return acls.stream().filter(filter::matches).toList();
  }

  @Override
  public boolean allows(Caller caller, Operation operation, Resource kind, String name) {
    if (superUsers.contains(caller.peer().principal())) {
      return true;
    }
    boolean guarded = false;
    boolean allowed = false;
    for (Acl acl : acls) {
      if (acl.covers(kind, name)) {
        guarded = true;
        if ((acl.names(operation) || acl.implies(operation)) && acl.appliesTo(caller.peer())) {
          if (!acl.allows()) {
            return false;
          }
          allowed = true;
        }
      }
    }
    return guarded ? allowed : allowsIfNoAcl;
  }

  @Override
  public boolean allowsOnSome(Caller caller, Operation operation, Resource kind) {
    if (allows(caller, operation, kind, ARBITRARY_NAME)) {
      return true;
    }
    List<Acl> own =
        acls.stream()
            .filter(
                acl -> acl.kind() == kind && acl.names(operation) && acl.appliesTo(caller.peer()))
            .toList();
    return own.stream()
        .filter(Acl::allows)
        .anyMatch(grant -> own.stream().noneMatch(denial -> cancels(denial, grant)));
  }

  private static boolean cancels(Acl denial, Acl grant) {
    if (denial.allows() || denial.isForAll() || grant.isForAll()) {
      return !denial.allows() && denial.isForAll();
    }
    return (denial.prefixed() || !grant.prefixed()) && denial.covers(grant.kind(), grant.name());
  }
}
