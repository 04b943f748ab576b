package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.txn.TransactionView;
import dev.embeddedbroker.internal.txn.Transactions;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData.TopicData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData.TransactionState;

/** DescribeTransactions (KIP-664). */
public final class DescribeTransactionsHandler
    implements Handler<DescribeTransactionsRequestData, DescribeTransactionsResponseData> {
  private final Transactions transactions;
  private final Access access;

  public DescribeTransactionsHandler(Domain domain) {
    this.transactions = domain.transactions();
    this.access = domain.access();
  }

  @Override
  public DescribeTransactionsRequestData newRequest() {
    return new DescribeTransactionsRequestData();
  }

  @Override
  public Reply<DescribeTransactionsResponseData> handle(
      DescribeTransactionsRequestData request, Caller caller) {
    return reply(
        request,
        id -> {
          try {
            access.require(caller, Operation.DESCRIBE, Resource.TRANSACTIONAL_ID, id);
            return describe(transactions.describe(id, caller.nodeId()), caller);
          } catch (Refusal refusal) {
            return new TransactionState().setErrorCode(refusal.code());
          }
        });
  }

  @Override
  public Subject subject(DescribeTransactionsRequestData request, Caller caller) {
    return new Subject(
        Set.of(),
        Set.of(),
        Set.of(),
        Collections.unmodifiableSet(new LinkedHashSet<>(request.transactionalIds())));
  }

  @Override
  public Reply<DescribeTransactionsResponseData> refuse(
      DescribeTransactionsRequestData request, Caller caller, Refusal refusal) {
    return reply(request, id -> new TransactionState().setErrorCode(refusal.code()));
  }

  private TransactionState describe(TransactionView view, Caller caller) {
    var described =
        new TransactionState()
            .setTransactionState(view.state().wireName())
            .setProducerId(view.producer().id())
            .setProducerEpoch(view.producer().epoch())
            .setTransactionTimeoutMs(view.timeoutMillis())
            .setTransactionStartTimeMs(view.startedAt());
    for (PartitionId id : view.partitions()) {
      if (access.allows(caller, Operation.DESCRIBE, Resource.TOPIC, id.topic())) {
        TopicData topic = described.topics().find(id.topic());
        if (topic == null) {
          topic = new TopicData().setTopic(id.topic());
          described.topics().add(topic);
        }
        topic.partitions().add(id.partition());
      }
    }
    return described;
  }

  private static Reply<DescribeTransactionsResponseData> reply(
      DescribeTransactionsRequestData request, Function<String, TransactionState> describe) {
    var response = new DescribeTransactionsResponseData();
    for (String id : request.transactionalIds()) {
      response.transactionStates().add(describe.apply(id).setTransactionalId(id));
    }
    return Reply.now(response);
  }
}
