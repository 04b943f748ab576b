package dev.embeddedbroker.internal.api.configs;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.config.ConfigEntry;
import dev.embeddedbroker.internal.config.ConfigScope;
import dev.embeddedbroker.internal.config.ConfigSource;
import dev.embeddedbroker.internal.config.ConfigView;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;

/**
 * DescribeConfigs, with sources and synonyms (KIP-226) and types (KIP-569) but no documentation.
 */
public final class DescribeConfigsHandler
    implements Handler<DescribeConfigsRequestData, DescribeConfigsResponseData> {
  // A few bytes of a request ask for hundreds of entries, so the answer has a limit too.
  private static final int FIELDS_OF_AN_ENTRY = 4;

  private final Cluster cluster;
  private final Configs configs;
  private final Access access;

  public DescribeConfigsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.configs = domain.configs();
    this.access = domain.access();
  }

  @Override
  public DescribeConfigsRequestData newRequest() {
    return new DescribeConfigsRequestData();
  }

  @Override
  public Reply<DescribeConfigsResponseData> handle(
      DescribeConfigsRequestData request, Caller caller) {
    ConfigView view =
        new ConfigView(configs, caller.nodeId(), cluster.nodes().get(caller.nodeId()).identity());
    DescribeConfigsResponseData response = new DescribeConfigsResponseData();
    long entriesLeft = configs.limits().of(Limit.REQUEST_FIELDS) / FIELDS_OF_AN_ENTRY;
    for (DescribeConfigsResource wanted : request.resources()) {
      if (entriesLeft < 0) {
        throw configs
            .limits()
            .refusal(Limit.REQUEST_FIELDS, "Cannot describe so many configs at once");
      }
      ConfigResource resource = resource(wanted);
      ConfigScope scope = resource.scope();
      if (scope == null) {
        throw ConfigResource.invalid(
            "Unexpected resource type UNKNOWN for resource " + resource.name());
      }
      DescribeConfigsResult result = resultFor(wanted);
      try {
        resource.require(access, caller, Operation.DESCRIBE_CONFIGS);
        checkName(scope, resource, caller.nodeId());
        if (scope == ConfigScope.TOPIC && cluster.topic(resource.name()) == null) {
          result.setErrorCode(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION.code());
        } else {
          Set<String> keys =
              wanted.configurationKeys() == null
                  ? Set.of()
                  : new HashSet<>(wanted.configurationKeys());
          result.setConfigs(
              view.describe(scope, resource.name()).stream()
                  .filter(entry -> keys.isEmpty() || keys.contains(entry.name()))
                  .map(entry -> translate(entry, request.includeSynonyms()))
                  .toList());
          entriesLeft -= result.configs().size();
        }
      } catch (Refusal refusal) {
        result.setErrorCode(refusal.code()).setErrorMessage(refusal.messageOrStock());
      }
      response.results().add(result);
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(DescribeConfigsRequestData request, Caller caller) {
    return ConfigResource.subjectOf(
        request.resources().stream().map(DescribeConfigsHandler::resource).toList());
  }

  @Override
  public Reply<DescribeConfigsResponseData> refuse(
      DescribeConfigsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new DescribeConfigsResponseData()
            .setResults(
                request.resources().stream()
                    .map(
                        wanted ->
                            resultFor(wanted)
                                .setErrorCode(refusal.code())
                                .setErrorMessage(Refusal.stockMessage(refusal.error())))
                    .toList()));
  }

  private static void checkName(ConfigScope scope, ConfigResource resource, int nodeId) {
    String name = resource.name();
    switch (scope) {
      case TOPIC -> TopicNames.check(name);
      case GROUP -> requireName(name, "Group name");
      case CLIENT_METRICS -> requireName(name, "Client metrics subscription name");
      case BROKER -> {
        if (!name.isEmpty() && resource.nodeId("Broker") != nodeId) {
          throw ConfigResource.invalid(
              "Unexpected broker id, expected "
                  + nodeId
                  + " or empty string, but received "
                  + name);
        }
      }
      case BROKER_LOGGER -> {
        requireName(name, "Broker id");
        if (resource.nodeId("Broker") != nodeId) {
          throw ConfigResource.invalid(
              "Unexpected broker id, expected " + nodeId + " but received " + name);
        }
      }
    }
  }

  private static void requireName(String name, String noun) {
    if (name.isEmpty()) {
      throw ConfigResource.invalid(noun + " must not be empty");
    }
  }

  private static DescribeConfigsResourceResult translate(ConfigEntry entry, boolean withSynonyms) {
    boolean logger = entry.source() == ConfigSource.LOGGER;
    DescribeConfigsResourceResult result =
        new DescribeConfigsResourceResult()
            .setName(entry.name())
            .setValue(entry.value())
            .setReadOnly(entry.readOnly())
            .setConfigSource(entry.source().code())
            .setIsSensitive(!logger && entry.type().isSensitive())
            .setConfigType(entry.type().code())
            .setDocumentation(logger ? "" : null);
    if (withSynonyms) {
      result.setSynonyms(
          entry.synonyms().stream()
              .map(
                  synonym ->
                      new DescribeConfigsResponseData.DescribeConfigsSynonym()
                          .setName(synonym.name())
                          .setValue(synonym.value())
                          .setSource(synonym.source().code()))
              .toList());
    }
    return result;
  }

  private static ConfigResource resource(DescribeConfigsResource wanted) {
    return new ConfigResource(wanted.resourceType(), wanted.resourceName());
  }

  private static DescribeConfigsResult resultFor(DescribeConfigsResource wanted) {
    return new DescribeConfigsResult()
        .setResourceType(wanted.resourceType())
        .setResourceName(wanted.resourceName());
  }
}
