package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.quota.QuotaEntity;
import dev.embeddedbroker.internal.security.quota.Quotas;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData.ComponentData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData.EntityData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData.EntryData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData.ValueData;
import org.jspecify.annotations.Nullable;

/** DescribeClientQuotas (KIP-546). */
public final class DescribeClientQuotasHandler
    implements Handler<DescribeClientQuotasRequestData, DescribeClientQuotasResponseData> {
  private static final byte EXACT = 0;
  private static final byte DEFAULT = 1;
  private static final byte SPECIFIED = 2;

  private final Quotas quotas;
  private final Access access;

  public DescribeClientQuotasHandler(Domain domain) {
    this.quotas = domain.security().quotas();
    this.access = domain.access();
  }

  @Override
  public DescribeClientQuotasRequestData newRequest() {
    return new DescribeClientQuotasRequestData();
  }

  @Override
  public Reply<DescribeClientQuotasResponseData> handle(
      DescribeClientQuotasRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.DESCRIBE_CONFIGS);
    check(request.components());
    var response = new DescribeClientQuotasResponseData();
    quotas
        .all()
        .forEach(
            (entity, limits) -> {
              if ((!request.strict() || entity.names().size() == request.components().size())
                  && request.components().stream()
                      .allMatch(component -> matches(component, entity))) {
                EntryData entry = new EntryData();
                entity
                    .names()
                    .forEach(
                        (type, name) ->
                            entry
                                .entity()
                                .add(
                                    new EntityData()
                                        .setEntityType(type)
                                        .setEntityName(name.orElse(null))));
                limits.forEach(
                    (kind, value) ->
                        entry.values().add(new ValueData().setKey(kind.key()).setValue(value)));
                response.entries().add(entry);
              }
            });
    return Reply.now(response);
  }

  @Override
  public Reply<DescribeClientQuotasResponseData> refuse(
      DescribeClientQuotasRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new DescribeClientQuotasResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage())
            .setEntries(null));
  }

  private static boolean matches(ComponentData component, QuotaEntity entity) {
    return component.matchType() == SPECIFIED
        ? entity.names().containsKey(component.entityType())
        : Optional.ofNullable(component.match()).equals(entity.names().get(component.entityType()));
  }

  private static void check(List<ComponentData> components) {
    Set<String> types = new HashSet<>();
    for (ComponentData component : components) {
      String type = component.entityType();
      if (type.isEmpty()) {
        throw invalid("Invalid empty entity type.");
      }
      if (!types.add(type)) {
        throw invalid("Entity type " + type + " cannot appear more than once in the filter.");
      }
      if (!QuotaEntity.isType(type)) {
        throw new Refusal(ErrorCode.UNSUPPORTED_VERSION, "Unsupported entity type " + type);
      }
      checkMatch(component.matchType(), component.match());
    }
    if (types.contains(QuotaEntity.IP) && types.size() > 1) {
      throw invalid(
          "Invalid entity filter component combination. IP filter component should not be used with user or clientId filter component.");
    }
  }

  private static void checkMatch(byte type, @Nullable String match) {
    if (type < EXACT || type > SPECIFIED) {
      throw invalid("Unknown match type " + type);
    }
    if (type == EXACT && match == null) {
      throw invalid("Request specified MATCH_TYPE_EXACT, but set match string to null.");
    }
    if (type != EXACT && match != null) {
      throw invalid(
          "Request specified MATCH_TYPE_"
              + (type == DEFAULT ? "DEFAULT" : "SPECIFIED")
              + ", but also specified a match string.");
    }
  }

  private static Refusal invalid(String message) {
    return new Refusal(ErrorCode.INVALID_REQUEST, message);
  }
}
