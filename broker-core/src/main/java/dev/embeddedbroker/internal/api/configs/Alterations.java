package dev.embeddedbroker.internal.api.configs;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.config.ConfigEdit;
import dev.embeddedbroker.internal.config.ConfigScope;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the two calls that alter configs share. They differ in whether unnamed configs stay. */
final class Alterations {
  private static final String MIN_IN_SYNC = "min.insync.replicas";

  private final Domain domain;
  private final Configs configs;
  private final Style style;

  Alterations(Domain domain, Style style) {
    this.domain = domain;
    this.configs = domain.configs();
    this.style = style;
  }

  /** Alters each resource wholly or not at all, and returns why each failure failed. */
  Map<ConfigResource, Refusal> apply(
      List<Alteration> alterations, boolean validateOnly, Caller caller) {
    Map<ConfigResource, Refusal> failures = new HashMap<>();
    Set<ConfigResource> seen = new HashSet<>();
    for (Alteration alteration : alterations) {
      if (!seen.add(alteration.resource)) {
        failures.put(
            alteration.resource, ConfigResource.invalid("Each resource must appear at most once."));
      }
    }
    for (Alteration alteration : alterations) {
      try {
        if (!failures.containsKey(alteration.resource)) {
          apply(alteration, validateOnly, caller);
        }
      } catch (Refusal refusal) {
        failures.put(alteration.resource, refusal);
      }
    }
    return failures;
  }

  private void apply(Alteration alteration, boolean validateOnly, Caller caller) {
    ConfigResource resource = alteration.resource;
    checkEdits(alteration.edits);
    ConfigScope scope = resource.scope();
    if (scope == null || (scope == ConfigScope.BROKER_LOGGER && style == Style.REPLACE)) {
      throw ConfigResource.invalid("Unknown resource type " + resource.type());
    }
    resource.require(domain.access(), caller, Operation.ALTER_CONFIGS);
    String name = checkedName(scope, resource, caller.nodeId());
    Map<String, String> own =
        new LinkedHashMap<>(style == Style.REPLACE ? Map.of() : configs.overrides(scope, name));
    alteration.edits.forEach(edit -> edit.applyTo(scope, own));
    configs.check(scope, name, own);
    if (scope == ConfigScope.BROKER) {
      checkMinInSync(name, alteration.edits, own);
    }
    if (scope == ConfigScope.TOPIC && domain.cluster().topic(name) == null) {
      throw new Refusal(
          ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, "The topic '" + name + "' does not exist.");
    }
    Map<String, @Nullable String> changes = new HashMap<>();
    alteration.edits.forEach(edit -> changes.put(edit.name(), own.get(edit.name())));
    domain.policies().checkAlteration(resource.type(), name, changes);
    if (!validateOnly) {
      configs.setOverrides(scope, name, own);
      if (changes.containsKey(MIN_IN_SYNC)) {
        ClusterTopic topic = scope == ConfigScope.TOPIC ? domain.cluster().topic(name) : null;
        domain
            .cluster()
            .clearEligibleLeaders(topic == null ? domain.cluster().topics() : List.of(topic));
      }
      domain.cluster().configChanged();
    }
  }

  private static void checkEdits(List<ConfigEdit> edits) {
    if (edits.stream().map(ConfigEdit::name).distinct().count() < edits.size()) {
      throw ConfigResource.invalid("Error due to duplicate config keys");
    }
    List<String> withoutValue =
        edits.stream()
            .filter(edit -> edit.value() == null && edit.operation() != ConfigEdit.DELETE)
            .map(ConfigEdit::name)
            .toList();
    if (!withoutValue.isEmpty()) {
      throw ConfigResource.invalid(
          "Null value not supported for : " + String.join(", ", withoutValue));
    }
  }

  /** The name under which the resource's configs are kept. */
  private static String checkedName(ConfigScope scope, ConfigResource resource, int nodeId) {
    String name = resource.name();
    if (scope == ConfigScope.BROKER_LOGGER || (scope == ConfigScope.BROKER && !name.isEmpty())) {
      if (resource.nodeId("Node") != nodeId) {
        throw ConfigResource.invalid(
            (scope == ConfigScope.BROKER
                    ? "Unexpected broker id, expected "
                    : "Unexpected node id. Expected ")
                + nodeId
                + ", but received "
                + name);
      }
      return Integer.toString(nodeId);
    }
    if (name.isEmpty() && scope != ConfigScope.BROKER) {
      throw ConfigResource.invalid(
          scope == ConfigScope.CLIENT_METRICS
              ? "Subscription name can't be empty"
              : "Default " + scope.name().toLowerCase(Locale.ROOT) + " resources are not allowed.");
    }
    if (scope == ConfigScope.TOPIC) {
      TopicNames.check(name);
    }
    return name;
  }

  /** Eligible leaders are safe only while all nodes agree on the minimum (KIP-966). */
  private void checkMinInSync(String name, List<ConfigEdit> edits, Map<String, String> own) {
    if (!domain.features().tracksEligibleLeaders()) {
      return;
    }
    if (name.equals(Configs.CLUSTER_DEFAULT)) {
      if (!own.containsKey(MIN_IN_SYNC)) {
        throw new Refusal(
            ErrorCode.INVALID_CONFIG,
            "Cluster-level min.insync.replicas cannot be removed while ELR is enabled.");
      }
    } else if (edits.stream().anyMatch(edit -> edit.name().equals(MIN_IN_SYNC))) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "Broker-level min.insync.replicas cannot be altered while ELR is enabled.");
    }
  }

  enum Style {
    REPLACE,
    INCREMENTAL
  }

  record Alteration(ConfigResource resource, List<ConfigEdit> edits) {}
}
