package dev.embeddedbroker.internal.api.configs;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.config.ConfigScope;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData;

/** ListConfigResources (KIP-1142). Version 0 lists client metrics subscriptions only (KIP-1000). */
public final class ListConfigResourcesHandler
    implements Handler<ListConfigResourcesRequestData, ListConfigResourcesResponseData> {
  private final Cluster cluster;
  private final Configs configs;
  private final Access access;

  public ListConfigResourcesHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.configs = domain.configs();
    this.access = domain.access();
  }

  @Override
  public ListConfigResourcesRequestData newRequest() {
    return new ListConfigResourcesRequestData();
  }

  @Override
  public Reply<ListConfigResourcesResponseData> handle(
      ListConfigResourcesRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.DESCRIBE_CONFIGS);
    Set<ConfigScope> scopes = EnumSet.noneOf(ConfigScope.class);
    for (byte type : request.resourceTypes()) {
      ConfigScope scope = ConfigScope.of(type);
      if (scope == null) {
        throw new Refusal(ErrorCode.UNSUPPORTED_VERSION);
      }
      scopes.add(scope);
    }
    if (scopes.isEmpty()) {
      scopes =
          caller.version() == 0
              ? EnumSet.of(ConfigScope.CLIENT_METRICS)
              : EnumSet.allOf(ConfigScope.class);
    }
    ListConfigResourcesResponseData response = new ListConfigResourcesResponseData();
    for (ConfigScope scope : scopes) {
      for (String name : names(scope)) {
        response
            .configResources()
            .add(
                new ListConfigResourcesResponseData.ConfigResource()
                    .setResourceName(name)
                    .setResourceType(scope.code()));
      }
    }
    return Reply.now(response);
  }

  @Override
  public Reply<ListConfigResourcesResponseData> refuse(
      ListConfigResourcesRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new ListConfigResourcesResponseData().setErrorCode(refusal.code()));
  }

  private Collection<String> names(ConfigScope scope) {
    return switch (scope) {
      case TOPIC -> cluster.topics().stream().map(ClusterTopic::name).toList();
      case BROKER, BROKER_LOGGER ->
          cluster.runningNodes().stream().map(node -> Integer.toString(node.id())).toList();
      case GROUP, CLIENT_METRICS -> configs.overridden(scope);
    };
  }
}
