package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.records.FetchHandler;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Answers with an error: all of a request, or only the partitions that the rule selects. */
final class Failure extends Effect {
  private final ErrorCode error;

  Failure(ErrorCode error) {
    super("fail with " + error);
    this.error = error;
  }

  @Override
  void strike(Passage passage, Rule rule) {
    if (ShareFailure.strike(passage, rule, error)) {
      return;
    }
    Call<?, ?> call = passage.call();
    Set<PartitionId> chosen = passage.partitionsFor(rule);
    if (call.api() == Api.FETCH && !FetchHandler.SESSION_ERRORS.contains(error)) {
      failFetch(passage, rule, chosen);
    } else if (call.request() instanceof MetadataRequestData metadata) {
      MetadataFailure.strike(passage, rule, metadata, error);
    } else {
      Outcome refusal = refusalOf(call);
      ApiMessage response = refusal.response();
      // Some requests leave no place for an error, such as one that names no partition.
      if (response != null && !ErrorScanner.errorsIn(response).contains(error)) {
        return;
      }
      passage.hitBy(rule);
      Layout<?, ?, ?> layout = Layout.ofRequest(call.request());
      if (layout == null || chosen.size() == call.subject().partitions().size()) {
        passage.end(refusal);
      } else {
        failPartitions(passage, layout, chosen, refusal);
      }
    }
  }

  private Outcome refusalOf(Call<?, ?> call) {
    List<Outcome> outcome = new ArrayList<>(1);
    call.refuse(new Refusal(error)).whenSettled(outcome::add);
    return outcome.get(0);
  }

  private static void failPartitions(
      Passage passage, Layout<?, ?, ?> request, Set<PartitionId> chosen, Outcome refusal) {
    Cluster cluster = passage.stage().domain().cluster();
    request.remove(chosen::contains, cluster);
    passage.take(
        chosen,
        served -> {
          ApiMessage response = served.response();
          ApiMessage failed = refusal.response();
          if (response == null || failed == null) {
            return refusal;
          }
          Layout.ofResponse(response).replace(chosen, failed, cluster);
          return served;
        });
  }

  // The fetch is served all the same, which keeps its session in step with the client's.
  private void failFetch(Passage passage, Rule rule, Set<PartitionId> chosen) {
    Cluster cluster = passage.stage().domain().cluster();
    ApiMessage failed = refusalOf(passage.call()).response();
    if (failed == null || chosen.isEmpty()) {
      return;
    }
    passage.hitBy(rule);
    passage.take(
        chosen,
        served -> {
          if (served.response() instanceof FetchResponseData response
              && response.errorCode() == 0) {
            Layout.ofResponse(response).replace(chosen, failed, cluster);
          }
          return served;
        });
    passage.hurry();
  }
}
