package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.acl.AclFilter;
import dev.embeddedbroker.internal.security.acl.Authorizer;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateAclsResponseData.AclCreationResult;

/** CreateAcls. An ACL is in force on every node by the time of the reply. */
public final class CreateAclsHandler
    implements Handler<CreateAclsRequestData, CreateAclsResponseData> {
  private final Security security;

  public CreateAclsHandler(Domain domain) {
    this.security = domain.security();
  }

  @Override
  public CreateAclsRequestData newRequest() {
    return new CreateAclsRequestData();
  }

  @Override
  public Reply<CreateAclsResponseData> handle(CreateAclsRequestData request, Caller caller) {
    List<AclFilter> creations =
        request.creations().stream()
            .map(
                each ->
                    new AclFilter(
                        each.resourceType(),
                        each.resourceName(),
                        each.resourcePatternType(),
                        each.principal(),
                        each.host(),
                        each.operation(),
                        each.permissionType()))
            .toList();
    if (creations.stream().anyMatch(AclFilter::saysUnknown)) {
      return Reply.hangUp();
    }
    security.access().requireOnCluster(caller, Operation.ALTER);
    Authorizer authorizer = security.authorizer();
    if (authorizer == null) {
      throw new Refusal(ErrorCode.SECURITY_DISABLED, "No Authorizer is configured.");
    }
    if (creations.stream().anyMatch(AclFilter::isVague)) {
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    CreateAclsResponseData response = new CreateAclsResponseData();
    for (AclFilter creation : creations) {
      try {
        authorizer.add(creation.toAcl());
        response.results().add(new AclCreationResult());
      } catch (Refusal refusal) {
        response.results().add(failed(refusal));
      }
    }
    return Reply.now(response);
  }

  @Override
  public Reply<CreateAclsResponseData> refuse(
      CreateAclsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new CreateAclsResponseData()
            .setResults(Collections.nCopies(request.creations().size(), failed(refusal))));
  }

  private static AclCreationResult failed(Refusal refusal) {
    return new AclCreationResult()
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }
}
