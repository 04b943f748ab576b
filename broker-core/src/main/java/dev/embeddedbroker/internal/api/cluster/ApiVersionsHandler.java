package dev.embeddedbroker.internal.api.cluster;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.ApiTable;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;

/**
 * ApiVersions, with the client's name (KIP-511), feature flags (KIP-584) and, from version 5, a
 * check that the client has reached the node that it meant to.
 */
public final class ApiVersionsHandler
    implements Handler<ApiVersionsRequestData, ApiVersionsResponseData> {
  private static final Pattern SOFTWARE =
      Pattern.compile("[a-zA-Z0-9](?:[a-zA-Z0-9\\-.]*[a-zA-Z0-9])?");

  private final ApiTable table;
  private final Features features;
  private final Cluster cluster;
  // Each connection asks, and the table never changes.
  private final ApiVersionsResponseData.ApiVersionCollection apiKeys;

  public ApiVersionsHandler(ApiTable table, Domain domain) {
    this.table = table;
    this.features = domain.features();
    this.cluster = domain.cluster();
    apiKeys = new ApiVersionsResponseData.ApiVersionCollection(table.rows().size());
    table.rows().forEach(row -> apiKeys.add(advertised(row)));
  }

  @Override
  public ApiVersionsRequestData newRequest() {
    return new ApiVersionsRequestData();
  }

  @Override
  public Reply<ApiVersionsResponseData> handle(ApiVersionsRequestData request, Caller caller) {
    if (!ownRow().versions().includes(caller.version())) {
      throw new Refusal(ErrorCode.UNSUPPORTED_VERSION);
    }
    if (caller.version() >= 3
        && !(SOFTWARE.matcher(request.clientSoftwareName()).matches()
            && SOFTWARE.matcher(request.clientSoftwareVersion()).matches())) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    checkDestination(request, caller);
    caller.peer().setClientId(caller.clientId());
    caller
        .peer()
        .setSoftware(
            request.clientSoftwareName().concat(" ").concat(request.clientSoftwareVersion()));
    ApiVersionsResponseData response =
        new ApiVersionsResponseData()
            .setApiKeys(apiKeys)
            .setFinalizedFeaturesEpoch(features.epoch());
    for (Features.Range range : features.supported()) {
      // Clients older than version 4 fail on a minimum of 0.
      if (range.min() > 0 || caller.version() >= 4) {
        response
            .supportedFeatures()
            .add(
                new ApiVersionsResponseData.SupportedFeatureKey()
                    .setName(range.name())
                    .setMinVersion((short) range.min())
                    .setMaxVersion((short) range.max()));
      }
      short level = (short) features.level(range.name());
      if (level > 0) {
        response
            .finalizedFeatures()
            .add(
                new ApiVersionsResponseData.FinalizedFeatureKey()
                    .setName(range.name())
                    .setMinVersionLevel(level)
                    .setMaxVersionLevel(level));
      }
    }
    return Reply.now(response);
  }

  @Override
  public Reply<ApiVersionsResponseData> refuse(
      ApiVersionsRequestData request, Caller caller, Refusal refusal) {
    ApiVersionsResponseData response = new ApiVersionsResponseData().setErrorCode(refusal.code());
    if (refusal.error() == ErrorCode.UNSUPPORTED_VERSION) {
      response.apiKeys().add(advertised(ownRow()));
    }
    return Reply.now(response);
  }

  private void checkDestination(ApiVersionsRequestData request, Caller caller) {
    String clusterId = request.clusterId();
    if ((clusterId == null) != (request.nodeId() == -1)) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    if (clusterId != null
        && !(clusterId.equals(cluster.id()) && request.nodeId() == caller.nodeId())) {
      throw new Refusal(ErrorCode.REBOOTSTRAP_REQUIRED);
    }
  }

  private ApiTable.Row ownRow() {
    return Objects.requireNonNull(table.find(Api.API_VERSIONS.key()));
  }

  // Kafka too advertises Produce 0 to 2 and refuses them: older librdkafka will not compress
  // otherwise.
  private static ApiVersionsResponseData.ApiVersion advertised(ApiTable.Row row) {
    return new ApiVersionsResponseData.ApiVersion()
        .setApiKey(row.api().key())
        .setMinVersion((short) (row.api() == Api.PRODUCE ? 0 : row.versions().min()))
        .setMaxVersion((short) row.versions().max());
  }
}
