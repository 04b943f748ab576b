package dev.embeddedbroker.internal.api.admin;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsPartition;

/** DescribeLogDirs (KIP-113). Each node has one directory, whose volume (KIP-827) is the heap. */
public final class DescribeLogDirsHandler
    implements Handler<DescribeLogDirsRequestData, DescribeLogDirsResponseData> {
  private final Cluster cluster;
  private final Access access;

  public DescribeLogDirsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public DescribeLogDirsRequestData newRequest() {
    return new DescribeLogDirsRequestData();
  }

  @Override
  public Reply<DescribeLogDirsResponseData> handle(
      DescribeLogDirsRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.DESCRIBE);
    Runtime jvm = Runtime.getRuntime();
    var directory =
        new DescribeLogDirsResponseData.DescribeLogDirsResult()
            .setLogDir(cluster.nodes().get(caller.nodeId()).logDirectory())
            .setTotalBytes(jvm.maxMemory())
            .setUsableBytes(jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory());
    Set<PartitionId> wanted = subject(request, caller).partitions();
    for (ClusterTopic topic : cluster.topics()) {
      List<DescribeLogDirsPartition> held =
          topic.partitions().stream()
              .filter(
                  partition ->
                      partition.replicas().contains(caller.nodeId())
                          && (request.topics() == null || wanted.contains(partition.id())))
              .map(
                  partition ->
                      new DescribeLogDirsPartition()
                          .setPartitionIndex(partition.index())
                          .setPartitionSize(partition.hasLog() ? partition.log().sizeInBytes() : 0))
              .toList();
      if (!held.isEmpty()) {
        directory
            .topics()
            .add(
                new DescribeLogDirsResponseData.DescribeLogDirsTopic()
                    .setName(topic.name())
                    .setPartitions(held));
      }
    }
    return Reply.now(new DescribeLogDirsResponseData().setResults(List.of(directory)));
  }

  @Override
  public Subject subject(DescribeLogDirsRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(
        request.topics(), topic -> topic.topic(), topic -> topic.partitions().stream());
  }

  @Override
  public Reply<DescribeLogDirsResponseData> refuse(
      DescribeLogDirsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new DescribeLogDirsResponseData().setErrorCode(refusal.code()));
  }
}
