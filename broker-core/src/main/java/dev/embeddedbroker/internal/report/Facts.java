package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.fault.ArmedFault;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.fault.Hits;
import dev.embeddedbroker.internal.history.History;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines that both forms of a report share. */
public final class Facts {
  private static final int MOST_PARTITIONS = 12;

  public final Domain domain;
  public final History history;
  public final List<FaultBoard.Made> faults;
  public final List<String> hints;
  public final List<GroupFacts> groups;
  public final long now;

  private final List<RecordedRequest> requests;

  private final @Nullable RegistryHost registry;

  Facts(
      Domain domain,
      History history,
      List<FaultBoard.Made> faults,
      List<RecordedRequest> requests,
      @Nullable RegistryHost registry) {
    this.registry = registry;
    this.domain = domain;
    this.history = history;
    this.faults = faults;
    this.requests = requests;
    this.hints = new Hints(domain, history, requests).all(Set.of());
    Set<String> ids = new LinkedHashSet<>(history.groups.keySet());
    domain.groups().all().forEach(group -> ids.add(group.id()));
    // On a shared broker, the groups of earlier tests must not crowd out those of this one.
    this.groups =
        ids.stream()
            .map(id -> new GroupFacts(domain.groups(), history, id))
            .sorted(Comparator.comparing(Facts::isDormant))
            .toList();
    this.now = domain.time().now();
  }

  static String address(Domain domain) {
    return domain.cluster().nodes().stream()
        .map(node -> node.address().address())
        .collect(Collectors.joining(","));
  }

  /** The user's topics. */
  public static List<ClusterTopic> topics(Domain domain) {
    return domain.cluster().topics().stream().filter(topic -> !topic.isInternal()).toList();
  }

  public static boolean isDormant(GroupFacts group) {
    return group.history == null
        || (group.history.rebalances.isEmpty() && group.history.members.isEmpty());
  }

  public String heading() {
    List<Integer> stopped =
        domain.cluster().nodes().stream()
            .filter(node -> !node.isAlive())
            .map(ClusterNode::id)
            .toList();
    long jumped = domain.time().offset();
    return "Embedded broker at "
        + address(domain)
        + (stopped.isEmpty() ? "" : ", with nodes " + stopped + " stopped")
        + (jumped == 0 ? "" : ", its clock " + Words.duration(jumped) + " ahead");
  }

  /** Those with records come first. */
  public List<ClusterTopic> topics() {
    return topics(domain).stream()
        .sorted(Comparator.comparing(topic -> records(topic) == 0))
        .toList();
  }

  public List<LastRecords.Shown> lastRecords(ClusterTopic topic) {
    return new LastRecords(registry).of(topic);
  }

  public String describe(ClusterTopic topic) {
    List<Long> ends =
        topic.partitions().stream()
            .map(each -> each.hasLog() ? each.log().endOffset() : 0)
            .toList();
    return topic.name()
        + (history.autoCreated.contains(topic.name()) ? " (auto-created)" : "")
        + ": "
        + Words.count(records(topic), "record")
        + " in "
        + Words.count(ends.size(), "partition")
        + ", end offsets ["
        + Words.some(ends, MOST_PARTITIONS)
        + "]";
  }

  /**
   * Elections, truncations and losses. Losses come first, since a report shows only a few lines.
   */
  public List<String> clusterEvents() {
    return history.cluster.events().stream()
        .sorted(Comparator.comparing(event -> !event.isLoss()))
        .map(event -> event.text() + " (at " + Words.moment(event.at() - history.since) + ")")
        .toList();
  }

  public List<String> transactions() {
    return domain.transactions().open().stream()
        .map(
            open ->
                Words.quoted(open.id())
                    + " on "
                    + Words.partitions(open.partitions())
                    + ": open for "
                    + Words.duration(open.ageMillis(now))
                    + ", times out at "
                    + Words.duration(open.timeoutMillis()))
        .toList();
  }

  List<String> faultLines() {
    return faults.stream()
        .map(FaultBoard.Made::fault)
        .map(
            fault ->
                Words.plain(fault.toString())
                    + ": "
                    + hits(fault)
                    + fault.sampleOfHits().stream()
                        .findFirst()
                        .map(hit -> ". " + describe(hit))
                        .orElse(""))
        .toList();
  }

  public static String hits(ArmedFault fault) {
    return fault.hits() == 0 ? "never hit" : Words.count(fault.hits(), "hit");
  }

  public String describe(Hits.Hit hit) {
    return "Hit "
        + hit.number()
        + " at "
        + Words.moment(hit.at() - history.since)
        + ": "
        + hit.what();
  }

  /** One line for each kind, in the order of their first appearance. */
  public List<String> errors() {
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (RecordedRequest request : requests) {
      for (ErrorCode error : request.errors()) {
        if (!request.faults().isEmpty() || !isRoutine(request, error)) {
          counts.merge(describe(request, error), 1, Integer::sum);
        }
      }
    }
    return counts.entrySet().stream()
        .map(
            entry ->
                entry.getKey() + (entry.getValue() == 1 ? "" : ", " + entry.getValue() + " times"))
        .toList();
  }

  /** Whether a healthy client meets the error in the normal course of things. */
  private boolean isRoutine(RecordedRequest request, ErrorCode error) {
    Api api = request.api();
    return switch (error) {
      case MEMBER_ID_REQUIRED,
          CONCURRENT_TRANSACTIONS,
          FETCH_SESSION_ID_NOT_FOUND,
          INVALID_FETCH_SESSION_EPOCH ->
          true;
      case REBALANCE_IN_PROGRESS -> api != Api.OFFSET_COMMIT;
      case UNSUPPORTED_VERSION -> api == Api.API_VERSIONS;
      case STALE_MEMBER_EPOCH -> api == Api.OFFSET_FETCH;
      case UNKNOWN_TOPIC_OR_PARTITION ->
          api == Api.METADATA
              && request.topics().stream().allMatch(name -> domain.cluster().topic(name) != null);
      default -> false;
    };
  }

  private static String describe(RecordedRequest request, ErrorCode error) {
    List<String> about =
        Stream.of(request.groups(), request.transactionalIds(), request.topics())
            .flatMap(Set::stream)
            .map(Words::quoted)
            .toList();
    return error
        + " to "
        + request.api()
        + " from "
        + Words.quoted(request.clientId())
        + (about.isEmpty() ? "" : " about " + Words.some(about, 3))
        + (request.faults().isEmpty() ? "" : ", under a fault");
  }

  private static long records(ClusterTopic topic) {
    return topic.partitions().stream()
        .filter(Partition::hasLog)
        .mapToLong(each -> each.log().countCommittedFrom(0))
        .sum();
  }
}
