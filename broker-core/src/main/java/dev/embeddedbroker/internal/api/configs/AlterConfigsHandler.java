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
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.jspecify.annotations.Nullable;

/** AlterConfigs (KIP-133), which replaces all of a resource's own configs. */
public final class AlterConfigsHandler
    implements Handler<AlterConfigsRequestData, AlterConfigsResponseData> {
  private final Alterations alterations;

  public AlterConfigsHandler(Domain domain) {
    this.alterations = new Alterations(domain, Alterations.Style.REPLACE);
  }

  @Override
  public AlterConfigsRequestData newRequest() {
    return new AlterConfigsRequestData();
  }

  @Override
  public Reply<AlterConfigsResponseData> handle(AlterConfigsRequestData request, Caller caller) {
    List<Alterations.Alteration> wanted = new ArrayList<>();
    for (var resource : request.resources()) {
      List<ConfigEdit> edits =
          resource.configs().stream()
              .map(config -> new ConfigEdit(config.name(), ConfigEdit.SET, config.value()))
              .toList();
      wanted.add(
          new Alterations.Alteration(
              new ConfigResource(resource.resourceType(), resource.resourceName()), edits));
    }
    return respond(request, alterations.apply(wanted, request.validateOnly(), caller)::get);
  }

  @Override
  public Subject subject(AlterConfigsRequestData request, Caller caller) {
    return ConfigResource.subjectOf(resources(request));
  }

  @Override
  public Reply<AlterConfigsResponseData> refuse(
      AlterConfigsRequestData request, Caller caller, Refusal refusal) {
    return respond(request, resource -> refusal);
  }

  private static Reply<AlterConfigsResponseData> respond(
      AlterConfigsRequestData request, Function<ConfigResource, @Nullable Refusal> failures) {
    var response = new AlterConfigsResponseData();
    for (ConfigResource resource : resources(request)) {
      Refusal refusal = failures.apply(resource);
      response
          .responses()
          .add(
              new AlterConfigsResponseData.AlterConfigsResourceResponse()
                  .setResourceType(resource.type())
                  .setResourceName(resource.name())
                  .setErrorCode(refusal == null ? 0 : refusal.code())
                  .setErrorMessage(refusal == null ? null : refusal.messageOrStock()));
    }
    return Reply.now(response);
  }

  private static List<ConfigResource> resources(AlterConfigsRequestData request) {
    return request.resources().stream()
        .map(resource -> new ConfigResource(resource.resourceType(), resource.resourceName()))
        .toList();
  }
}
