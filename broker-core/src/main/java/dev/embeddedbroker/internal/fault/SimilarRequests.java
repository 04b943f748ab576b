package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.RecordedRequest;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says what requests like those of a rule were about, which shows up a misspelt name. */
final class SimilarRequests {
  private static final int MOST_NAMES = 10;

  private SimilarRequests() {}

  static String describe(Selector selector, List<RecordedRequest> journal) {
    List<RecordedRequest> alike =
        journal.stream().filter(request -> selector.covers(request.api())).toList();
    if (alike.isEmpty()) {
      return "No client has sent such a request.";
    }
    RecordedRequest last = alike.get(alike.size() - 1);
    return "The journal has "
        + alike.size()
        + " request(s) of that kind"
        + names(selector.topic(), "topics", alike, RecordedRequest::topics)
        + names(selector.partition(), "partitions", alike, RecordedRequest::partitions)
        + names(selector.group(), "groups", alike, RecordedRequest::groups)
        + names(
            selector.transactionalId(),
            "transactional ids",
            alike,
            RecordedRequest::transactionalIds)
        + names(selector.clientId(), "client ids", alike, request -> Set.of(request.clientId()))
        + names(selector.node(), "nodes", alike, request -> Set.of(request.node()))
        + ". Those from before the fault was made do not count. The last was "
        + last
        + ".";
  }

  private static String names(
      @Nullable Object selected,
      String label,
      List<RecordedRequest> requests,
      Function<RecordedRequest, Set<?>> part) {
    return selected == null
        ? ""
        : ", with the "
            + label
            + " "
            + requests.stream()
                .flatMap(request -> part.apply(request).stream())
                .distinct()
                .limit(MOST_NAMES)
                .toList();
  }
}
