package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;

class ApiVersionsWireTest {
  @WireCase(Api.API_VERSIONS)
  void listsApisAndFeatures(Wire wire) {
    wire.call(request(), ApiVersionsWireTest::keepServedApis);
  }

  @WireCase(value = Api.API_VERSIONS, from = 3)
  void refusesBadSoftwareNames(Wire wire) {
    for (String bad : List.of("", "has space", "-dash", "dot.", "ü")) {
      wire.call(request().setClientSoftwareName(bad));
      wire.call(request().setClientSoftwareVersion(bad));
    }
  }

  static ApiVersionsRequestData request() {
    return new ApiVersionsRequestData()
        .setClientSoftwareName("wire")
        .setClientSoftwareVersion("1.0");
  }

  /** CompatibilityPageTest accounts for the APIs that only Kafka has. */
  static void keepServedApis(ApiVersionsResponseData response) {
    response.apiKeys().removeIf(api -> Advertised.EMBEDDED.find(api.apiKey()) == null);
  }
}
