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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData.EntityData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData.EntryData;

/** AlterClientQuotas (KIP-546). The changes to one entity are made together or not at all. */
public final class AlterClientQuotasHandler
    implements Handler<AlterClientQuotasRequestData, AlterClientQuotasResponseData> {
  private final Quotas quotas;
  private final Access access;

  public AlterClientQuotasHandler(Domain domain) {
    this.quotas = domain.security().quotas();
    this.access = domain.access();
  }

  @Override
  public AlterClientQuotasRequestData newRequest() {
    return new AlterClientQuotasRequestData();
  }

  @Override
  public Reply<AlterClientQuotasResponseData> handle(
      AlterClientQuotasRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.ALTER_CONFIGS);
    Map<QuotaEntity, EntryData> results = new LinkedHashMap<>();
    for (var entry : request.entries()) {
      QuotaEntity entity = entityOf(entry);
      EntryData result = echo(entity).setErrorMessage(null);
      Map<String, OptionalDouble> changes = new HashMap<>();
      entry
          .ops()
          .forEach(
              op ->
                  changes.put(
                      op.key(),
                      op.remove() ? OptionalDouble.empty() : OptionalDouble.of(op.value())));
      try {
        // Kafka has this one message for a repeated key too.
        if (results.put(entity, result) != null || changes.size() < entry.ops().size()) {
          throw new Refusal(ErrorCode.INVALID_REQUEST, "Ignoring duplicate entity " + entity);
        }
        Runnable change = quotas.plan(entity, changes);
        if (!request.validateOnly()) {
          change.run();
        }
      } catch (Refusal refusal) {
        result.setErrorCode(refusal.code()).setErrorMessage(refusal.getMessage());
      }
    }
    return Reply.now(new AlterClientQuotasResponseData().setEntries(List.copyOf(results.values())));
  }

  @Override
  public Reply<AlterClientQuotasResponseData> refuse(
      AlterClientQuotasRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new AlterClientQuotasResponseData()
            .setEntries(
                request.entries().stream()
                    .map(
                        entry ->
                            echo(entityOf(entry))
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.messageOrStock()))
                    .toList()));
  }

  private static QuotaEntity entityOf(AlterClientQuotasRequestData.EntryData entry) {
    Map<String, Optional<String>> names = new LinkedHashMap<>();
    entry
        .entity()
        .forEach(part -> names.put(part.entityType(), Optional.ofNullable(part.entityName())));
    return new QuotaEntity(names);
  }

  private static EntryData echo(QuotaEntity entity) {
    EntryData entry = new EntryData();
    entity
        .names()
        .forEach(
            (type, name) ->
                entry
                    .entity()
                    .add(new EntityData().setEntityType(type).setEntityName(name.orElse(null))));
    return entry;
  }
}
