package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Broker;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiMessage;

/** The API versions that the embedded broker advertises. */
final class Advertised {
  static final ApiVersionsResponseData.ApiVersionCollection EMBEDDED = askEmbedded();

  private Advertised() {}

  static ApiVersionsResponseData.ApiVersionCollection by(String bootstrapServers) {
    try (Link link =
        Link.open(
            new Brokers(),
            bootstrapServers.split(",")[0],
            request -> 0,
            new Transcript("", List.of()))) {
      return link.<ApiVersionsResponseData>quietly(new ApiVersionsRequestData()).apiKeys();
    }
  }

  static List<Integer> versionsOf(WireCase declared) {
    var range = EMBEDDED.find(declared.value().key());
    if (range == null) {
      return List.of();
    }
    int from =
        declared.from() >= 0
            ? declared.from()
            : ApiMessageType.fromApiKey(range.apiKey()).lowestSupportedVersion();
    return IntStream.rangeClosed(
            Math.max(from, range.minVersion()), Math.min(declared.to(), range.maxVersion()))
        .boxed()
        .toList();
  }

  /** The version for a request that is not the subject of its case. */
  static int highest(ApiMessage request) {
    var range = EMBEDDED.find(request.apiKey());
    return range != null
        ? range.maxVersion()
        : ApiMessageType.fromApiKey(request.apiKey()).highestSupportedVersion(false);
  }

  private static ApiVersionsResponseData.ApiVersionCollection askEmbedded() {
    try (Broker broker = Broker.builder().start()) {
      return by(broker.bootstrapServers());
    }
  }
}
