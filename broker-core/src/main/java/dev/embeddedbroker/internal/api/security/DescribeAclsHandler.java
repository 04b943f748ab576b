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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.message.DescribeAclsResponseData.AclDescription;
import org.apache.kafka.common.message.DescribeAclsResponseData.DescribeAclsResource;

/** DescribeAcls, with prefixed patterns (KIP-290). */
public final class DescribeAclsHandler
    implements Handler<DescribeAclsRequestData, DescribeAclsResponseData> {
  private final Security security;

  public DescribeAclsHandler(Domain domain) {
    this.security = domain.security();
  }

  @Override
  public DescribeAclsRequestData newRequest() {
    return new DescribeAclsRequestData();
  }

  @Override
  public Reply<DescribeAclsResponseData> handle(DescribeAclsRequestData request, Caller caller) {
    AclFilter filter =
        new AclFilter(
            request.resourceTypeFilter(),
            request.resourceNameFilter(),
            request.patternTypeFilter(),
            request.principalFilter(),
            request.hostFilter(),
            request.operation(),
            request.permissionType());
    if (filter.saysUnknown()) {
      return Reply.hangUp();
    }
    security.access().requireOnCluster(caller, Operation.DESCRIBE);
    Authorizer authorizer = security.authorizer();
    if (authorizer == null) {
      throw new Refusal(ErrorCode.SECURITY_DISABLED, "No Authorizer is configured on the broker");
    }
    Map<DescribeAclsResource, List<AclDescription>> byResource = new LinkedHashMap<>();
    for (Acl acl : authorizer.matching(filter)) {
      byResource
          .computeIfAbsent(
              new DescribeAclsResource()
                  .setResourceType(acl.kind().code())
                  .setResourceName(acl.name())
                  .setPatternType(acl.patternCode()),
              resource -> new ArrayList<>())
          .add(
              new AclDescription()
                  .setPrincipal(acl.principal())
                  .setHost(acl.host())
                  .setOperation(acl.operation().code())
                  .setPermissionType(acl.permissionCode()));
    }
    DescribeAclsResponseData response = new DescribeAclsResponseData();
    byResource.forEach(
        (resource, acls) -> response.resources().add(resource.duplicate().setAcls(acls)));
    return Reply.now(response);
  }

  @Override
  public Reply<DescribeAclsResponseData> refuse(
      DescribeAclsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new DescribeAclsResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage()));
  }
}
