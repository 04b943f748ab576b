package dev.embeddedbroker.internal.api.admin;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;

/** DescribeCluster (KIP-700), with stopped nodes as fenced brokers (KIP-1073). */
public final class DescribeClusterHandler
    implements Handler<DescribeClusterRequestData, DescribeClusterResponseData> {
  private static final byte BROKERS = 1;
  private static final byte CONTROLLERS = 2;

  private final Cluster cluster;

  private final Access access;

  public DescribeClusterHandler(Domain domain) {
    this.cluster = domain.cluster();

    this.access = domain.access();
  }

  @Override
  public DescribeClusterRequestData newRequest() {
    return new DescribeClusterRequestData();
  }

  @Override
  public Reply<DescribeClusterResponseData> handle(
      DescribeClusterRequestData request, Caller caller) {
    if (request.endpointType() == CONTROLLERS) {
      throw new Refusal(
          ErrorCode.MISMATCHED_ENDPOINT_TYPE,
          "The request was sent to an endpoint of type BROKER, but we wanted an endpoint of type CONTROLLER");
    }
    if (request.endpointType() != BROKERS) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED_ENDPOINT_TYPE,
          "Unsupported endpoint type " + request.endpointType());
    }
    DescribeClusterResponseData response =
        new DescribeClusterResponseData()
            .setClusterId(cluster.id())
            .setControllerId(caller.nodeId());
    if (request.includeClusterAuthorizedOperations()) {
      response.setClusterAuthorizedOperations(
          access.allowsOnCluster(caller, Operation.DESCRIBE)
              ? access.authorizedOperations(caller, Resource.CLUSTER, Resource.CLUSTER_NAME)
              : 0);
    }
    for (ClusterNode node :
        request.includeFencedBrokers() ? cluster.nodes() : cluster.runningNodes()) {
      response
          .brokers()
          .add(
              new DescribeClusterResponseData.DescribeClusterBroker()
                  .setBrokerId(node.id())
                  .setHost(node.addressFor(caller.peer()).host())
                  .setPort(node.addressFor(caller.peer()).port())
                  .setRack(node.rack())
                  .setIsFenced(!node.isRunning()));
    }
    return Reply.now(response);
  }

  @Override
  public Reply<DescribeClusterResponseData> refuse(
      DescribeClusterRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new DescribeClusterResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage()));
  }
}
