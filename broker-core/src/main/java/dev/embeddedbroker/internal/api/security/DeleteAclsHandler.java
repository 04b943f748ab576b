package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.acl.Acl;
import dev.embeddedbroker.internal.security.acl.AclFilter;
import dev.embeddedbroker.internal.security.acl.Authorizer;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsMatchingAcl;

/** DeleteAcls. An ACL that two filters match is reported under both. */
public final class DeleteAclsHandler
    implements Handler<DeleteAclsRequestData, DeleteAclsResponseData> {
  private final Security security;

  public DeleteAclsHandler(Domain domain) {
    this.security = domain.security();
  }

  @Override
  public DeleteAclsRequestData newRequest() {
    return new DeleteAclsRequestData();
  }

  @Override
  public Reply<DeleteAclsResponseData> handle(DeleteAclsRequestData request, Caller caller) {
    List<AclFilter> filters =
        request.filters().stream()
            .map(
                each ->
                    new AclFilter(
                        each.resourceTypeFilter(),
                        each.resourceNameFilter(),
                        each.patternTypeFilter(),
                        each.principalFilter(),
                        each.hostFilter(),
                        each.operation(),
                        each.permissionType()))
            .toList();
    if (filters.stream().anyMatch(AclFilter::saysUnknown)) {
      return Reply.hangUp();
    }
    security.access().requireOnCluster(caller, Operation.ALTER);
    Authorizer authorizer = security.authorizer();
    if (authorizer == null) {
      throw new Refusal(ErrorCode.SECURITY_DISABLED, "No Authorizer is configured.");
    }
    DeleteAclsResponseData response = new DeleteAclsResponseData();
    Set<Acl> doomed = new HashSet<>();
    for (AclFilter filter : filters) {
      try {
        filter.requireKnownCodes();
        List<Acl> matches = authorizer.matching(filter);
        doomed.addAll(matches);
        response
            .filterResults()
            .add(
                new DeleteAclsFilterResult()
                    .setErrorMessage(null)
                    .setMatchingAcls(matches.stream().map(DeleteAclsHandler::describe).toList()));
      } catch (Refusal refusal) {
        response.filterResults().add(failed(refusal));
      }
    }
    doomed.forEach(authorizer::remove);
    return Reply.now(response);
  }

  @Override
  public Reply<DeleteAclsResponseData> refuse(
      DeleteAclsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new DeleteAclsResponseData()
            .setFilterResults(Collections.nCopies(request.filters().size(), failed(refusal))));
  }

  private static DeleteAclsFilterResult failed(Refusal refusal) {
    return new DeleteAclsFilterResult()
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }

  private static DeleteAclsMatchingAcl describe(Acl acl) {
    return new DeleteAclsMatchingAcl()
        .setErrorMessage(null)
        .setResourceType(acl.kind().code())
        .setResourceName(acl.name())
        .setPatternType(acl.patternCode())
        .setPrincipal(acl.principal())
        .setHost(acl.host())
        .setOperation(acl.operation().code())
        .setPermissionType(acl.permissionCode());
  }
}
