package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;

class ApiVersionsWireTest {
  @WireCase(value = Api.API_VERSIONS, shows = "API_VERSIONS")
  void listsApisAndFeatures(Wire wire) {
    wire.call(request());
  }

  @WireCase(value = Api.API_VERSIONS, from = 3)
  void refusesBadSoftwareNames(Wire wire) {
    for (String bad : List.of("", "has space", "-dash", "dot.", "ü")) {
      wire.call(request().setClientSoftwareName(bad));
      wire.call(request().setClientSoftwareVersion(bad));
    }
  }

  @WireCase(value = Api.API_VERSIONS, from = 5)
  void checksTheClusterAndNodeThatTheClientMeant(Wire wire) {
    MetadataResponseData metadata = wire.quietly(new MetadataRequestData());
    for (String clusterId : Arrays.asList(null, "another", metadata.clusterId())) {
      for (int node : new int[] {-1, 0, 1}) {
        wire.call(request().setClusterId(clusterId).setNodeId(node));
      }
    }
  }

  @WireCase(value = Api.API_VERSIONS, to = 0)
  void unknownVersionGetsTheRangeAndKeepsTheConnection(Wire wire) {
    wire.call(request(), 99);
    wire.call(request(), -1);
    wire.call(request());
  }

  static ApiVersionsRequestData request() {
    return new ApiVersionsRequestData()
        .setClientSoftwareName("wire")
        .setClientSoftwareVersion("1.0");
  }
}
