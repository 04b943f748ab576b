package dev.embeddedbroker.internal.api.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import org.apache.kafka.common.message.StreamsGroupTopologyDescriptionUpdateRequestData;
import org.apache.kafka.common.message.StreamsGroupTopologyDescriptionUpdateResponseData;

/**
 * StreamsGroupTopologyDescriptionUpdate, as Kafka answers it when it has no plugin to store
 * descriptions. Such a broker never asks a client for one.
 */
public final class StreamsGroupTopologyDescriptionUpdateHandler
    implements Handler<
        StreamsGroupTopologyDescriptionUpdateRequestData,
        StreamsGroupTopologyDescriptionUpdateResponseData> {
  private final Domain domain;

  public StreamsGroupTopologyDescriptionUpdateHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public StreamsGroupTopologyDescriptionUpdateRequestData newRequest() {
    return new StreamsGroupTopologyDescriptionUpdateRequestData();
  }

  @Override
  public Reply<StreamsGroupTopologyDescriptionUpdateResponseData> handle(
      StreamsGroupTopologyDescriptionUpdateRequestData request, Caller caller) {
    StreamsRequests.requireOn(domain);
    domain.access().require(caller, Operation.READ, Resource.GROUP, request.groupId());
    throw new Refusal(
        ErrorCode.UNSUPPORTED_VERSION,
        "The broker has no streams group topology description plugin configured.");
  }

  @Override
  public Subject subject(StreamsGroupTopologyDescriptionUpdateRequestData request, Caller caller) {
    return Subject.group(request.groupId());
  }

  @Override
  public Reply<StreamsGroupTopologyDescriptionUpdateResponseData> refuse(
      StreamsGroupTopologyDescriptionUpdateRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new StreamsGroupTopologyDescriptionUpdateResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage()));
  }
}
