package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.ClientPattern;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.txn.TransactionState;
import dev.embeddedbroker.internal.txn.TransactionView;
import dev.embeddedbroker.internal.txn.Transactions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.message.ListTransactionsResponseData;
import org.jspecify.annotations.Nullable;

/** ListTransactions (KIP-664), with filters by duration (KIP-994) and by pattern (KIP-1152). */
public final class ListTransactionsHandler
    implements Handler<ListTransactionsRequestData, ListTransactionsResponseData> {
  private final Transactions transactions;
  private final BrokerTime time;
  private final Access access;

  public ListTransactionsHandler(Domain domain) {
    this.transactions = domain.transactions();
    this.time = domain.time();
    this.access = domain.access();
  }

  @Override
  public ListTransactionsRequestData newRequest() {
    return new ListTransactionsRequestData();
  }

  @Override
  public Reply<ListTransactionsResponseData> handle(
      ListTransactionsRequestData request, Caller caller) {
    Set<String> unknownStates = new LinkedHashSet<>(request.stateFilters());
    for (TransactionState state : TransactionState.values()) {
      unknownStates.remove(state.wireName());
    }
    var response =
        new ListTransactionsResponseData().setUnknownStateFilters(List.copyOf(unknownStates));
    Predicate<String> named = matcher(request.transactionalIdPattern());
    for (TransactionView view : transactions.coordinatedBy(caller.nodeId())) {
      if (passes(request.stateFilters(), view.state().wireName())
          && passes(request.producerIdFilters(), view.producer().id())
          && (request.durationFilter() < 0 || view.ageMillis(time.now()) > request.durationFilter())
          && named.test(view.id())
          && access.allows(caller, Operation.DESCRIBE, Resource.TRANSACTIONAL_ID, view.id())) {
        response
            .transactionStates()
            .add(
                new ListTransactionsResponseData.TransactionState()
                    .setTransactionalId(view.id())
                    .setProducerId(view.producer().id())
                    .setTransactionState(view.state().wireName()));
      }
    }
    return Reply.now(response);
  }

  @Override
  public Reply<ListTransactionsResponseData> refuse(
      ListTransactionsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new ListTransactionsResponseData().setErrorCode(refusal.code()));
  }

  private static <T> boolean passes(List<T> filter, T value) {
    return filter.isEmpty() || filter.contains(value);
  }

  private static Predicate<String> matcher(@Nullable String pattern) {
    if (pattern == null || pattern.isEmpty()) {
      return id -> true;
    }
    try {
      return new ClientPattern(pattern)::matches;
    } catch (Refusal inTheWordsOfASubscription) {
      throw new Refusal(ErrorCode.INVALID_REGULAR_EXPRESSION);
    }
  }
}
