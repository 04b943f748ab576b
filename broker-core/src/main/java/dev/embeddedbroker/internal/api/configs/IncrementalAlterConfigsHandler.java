package dev.embeddedbroker.internal.api.configs;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.config.ConfigEdit;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.jspecify.annotations.Nullable;

/** IncrementalAlterConfigs (KIP-339). */
public final class IncrementalAlterConfigsHandler
    implements Handler<IncrementalAlterConfigsRequestData, IncrementalAlterConfigsResponseData> {
  private final Alterations alterations;

  public IncrementalAlterConfigsHandler(Domain domain) {
    this.alterations = new Alterations(domain, Alterations.Style.INCREMENTAL);
  }

  @Override
  public IncrementalAlterConfigsRequestData newRequest() {
    return new IncrementalAlterConfigsRequestData();
  }

  @Override
  public Reply<IncrementalAlterConfigsResponseData> handle(
      IncrementalAlterConfigsRequestData request, Caller caller) {
    List<Alterations.Alteration> wanted = new ArrayList<>();
    for (var resource : request.resources()) {
      List<ConfigEdit> edits =
          resource.configs().stream()
              .map(
                  config -> new ConfigEdit(config.name(), config.configOperation(), config.value()))
              .toList();
      wanted.add(
          new Alterations.Alteration(
              new ConfigResource(resource.resourceType(), resource.resourceName()), edits));
    }
    return respond(request, alterations.apply(wanted, request.validateOnly(), caller)::get);
  }

  @Override
  public Subject subject(IncrementalAlterConfigsRequestData request, Caller caller) {
    return ConfigResource.subjectOf(resources(request));
  }

  @Override
  public Reply<IncrementalAlterConfigsResponseData> refuse(
      IncrementalAlterConfigsRequestData request, Caller caller, Refusal refusal) {
    return respond(request, resource -> refusal);
  }

  private static Reply<IncrementalAlterConfigsResponseData> respond(
      IncrementalAlterConfigsRequestData request,
      Function<ConfigResource, @Nullable Refusal> failures) {
    var response = new IncrementalAlterConfigsResponseData();
    for (ConfigResource resource : resources(request)) {
      Refusal refusal = failures.apply(resource);
      response
          .responses()
          .add(
              new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                  .setResourceType(resource.type())
                  .setResourceName(resource.name())
                  .setErrorCode(refusal == null ? 0 : refusal.code())
                  .setErrorMessage(refusal == null ? null : refusal.messageOrStock()));
    }
    return Reply.now(response);
  }

  private static List<ConfigResource> resources(IncrementalAlterConfigsRequestData request) {
    return request.resources().stream()
        .map(resource -> new ConfigResource(resource.resourceType(), resource.resourceName()))
        .toList();
  }
}
