package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import dev.embeddedbroker.internal.group.share.SharePartition;
import dev.embeddedbroker.internal.history.History;
import dev.embeddedbroker.internal.history.MemberNames;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import dev.embeddedbroker.internal.shared.text.TopicText;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.txn.TransactionView;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The classic traps. Each hint states only what the broker has seen. */
final class Hints {
  private static final int MOST_OF_A_KIND = 3;
  private static final int MOST_NAMES_COMPARED = 200;

  private final Domain domain;
  private final History history;
  private final List<RecordedRequest> requests;

  Hints(Domain domain, History history, List<RecordedRequest> requests) {
    this.domain = domain;
    this.history = history;
    this.requests = requests;
  }

  /**
   * @param awaited the topics that the test waits on, which need not exist
   */
  List<String> all(Set<String> awaited) {
    return Stream.of(
            securityMismatches(),
            noClient(),
            lateStarts(),
            lateShareGroups(),
            misspeltTopics(awaited),
            openTransactions(),
            idleMembers())
        .flatMap(hints -> hints.limit(MOST_OF_A_KIND))
        .toList();
  }

  private Stream<String> securityMismatches() {
    return domain.security().mismatches().stream()
        .map(
            mismatch ->
                switch (mismatch) {
                  case FAILED_TLS_HANDSHAKE -> "A client failed its TLS handshake.";
                  case UNEXPECTED_TLS ->
                      "A client began a TLS handshake, but this broker has no TLS.";
                  case NO_LOGIN -> "A client sent a request without logging in.";
                })
        .map(seen -> seen + " Give it all of clientConfig(), not only bootstrap.servers.");
  }

  private Stream<String> noClient() {
    return history.anyRequest || !domain.security().mismatches().isEmpty()
        ? Stream.empty()
        : Stream.of(
            "No client has sent this broker a request. Is bootstrap.servers "
                + Facts.address(domain)
                + "?");
  }

  private Stream<String> lateStarts() {
    return history.readers.lateStarts().stream()
        .map(
            late ->
                "Consumer "
                    + Words.quoted(late.clientId())
                    + " started at the end of "
                    + Words.partitions(late.partitions())
                    + " and so skipped "
                    + Words.count(late.records(), "record")
                    + " sent before. Unless it was meant to, set auto.offset.reset=earliest; the default is latest.");
  }

  private Stream<String> lateShareGroups() {
    List<String> hints = new ArrayList<>();
    for (GroupState group : domain.groups().all()) {
      if (group instanceof ShareGroup share) {
        List<SharePartition> late =
            share.partitions().stream().filter(each -> each.skippedAsLatest() > 0).toList();
        if (!late.isEmpty()) {
          hints.add(
              "Share group "
                  + Words.quoted(group.id())
                  + " started at the end of "
                  + Words.partitions(late.stream().map(each -> each.partition().id()).toList())
                  + " and so skipped "
                  + Words.count(
                      late.stream().mapToLong(SharePartition::skippedAsLatest).sum(), "record")
                  + " sent before. Unless it was meant to, set the group config share.auto.offset.reset=earliest with an admin client; the default is latest.");
        }
      }
    }
    return hints.stream();
  }

  /** One name has records that nobody reads, and one like it has none. */
  private Stream<String> misspeltTopics(Set<String> awaited) {
    Set<String> fetched = history.readers.fetchedTopics();
    Set<String> empty = new LinkedHashSet<>(awaited);
    List<String> unread = new ArrayList<>();
    for (RecordedRequest request : requests) {
      if (request.errors().contains(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION)) {
        empty.addAll(request.topics());
      }
    }
    for (ClusterTopic topic : Facts.topics(domain)) {
      if (topic.partitions().stream().allMatch(Hints::isEmpty)) {
        empty.add(topic.name());
      } else {
        empty.remove(topic.name());
        if (!fetched.contains(topic.name())) {
          unread.add(topic.name());
        }
      }
    }
    return empty.stream()
        .filter(name -> TopicText.isValidName(name))
        .limit(MOST_NAMES_COMPARED)
        .flatMap(
            name ->
                unread.stream()
                    .limit(MOST_NAMES_COMPARED)
                    .filter(
                        full ->
                            !(isDeclared(full) && isDeclared(name)) && Spelling.isSlip(full, name))
                    .map(
                        full ->
                            "Topic "
                                + withOrigin(full)
                                + " has records that no consumer has fetched, while "
                                + withOrigin(name)
                                + (domain.cluster().topic(name) == null
                                    ? " does not exist"
                                    : " has none")
                                + ". Is one of the names misspelt?"));
  }

  private Stream<String> openTransactions() {
    return domain.transactions().open().stream()
        .flatMap(
            open -> {
              List<PartitionId> blocked =
                  open.partitions().stream().filter(id -> isHeldBack(id, open)).toList();
              return blocked.isEmpty()
                  ? Stream.empty()
                  : Stream.of(
                      "Transaction "
                          + Words.quoted(open.id())
                          + " is still open. Until it ends, records() and read_committed consumers"
                          + " see neither its records nor later ones on "
                          + Words.partitions(blocked)
                          + ".");
            });
  }

  private Stream<String> idleMembers() {
    return domain.groups().all().stream()
        .filter(group -> group.isStable() && group.protocolType().equals("consumer"))
        .flatMap(
            group -> {
              List<MemberValue> members = group.members();
              int partitions =
                  members.stream().mapToInt(member -> member.assignment().size()).sum();
              if (partitions == 0 || partitions >= members.size()) {
                return Stream.<String>empty();
              }
              MemberNames names = new GroupFacts(domain.groups(), history, group.id()).names();
              List<String> idle =
                  members.stream()
                      .filter(member -> member.assignment().isEmpty())
                      .map(names::of)
                      .toList();
              return Stream.of(
                  "Group "
                      + Words.quoted(group.id())
                      + " has "
                      + members.size()
                      + " members for "
                      + Words.count(partitions, "partition")
                      + ", so no record goes to "
                      + Words.some(idle, 3)
                      + ". A consumer that is to see every record needs a group.id of its own.");
            });
  }

  private boolean isHeldBack(PartitionId id, TransactionView open) {
    Partition partition = domain.cluster().partition(id);
    if (partition == null || partition.topic().isInternal()) {
      return false;
    }
    PartitionLog log = partition.log();
    return log.batchesFrom(log.lastStableOffset()).stream()
        .filter(batch -> batch.isTransactional() && batch.producerId() == open.producer().id())
        .reduce((earlier, later) -> later)
        .filter(last -> !last.isControl())
        .isPresent();
  }

  private boolean isDeclared(String topic) {
    return domain.cluster().topic(topic) != null && !history.autoCreated.contains(topic);
  }

  private String withOrigin(String topic) {
    return Words.quoted(topic) + (history.autoCreated.contains(topic) ? " (auto-created)" : "");
  }

  private static boolean isEmpty(Partition partition) {
    return !partition.hasLog() || partition.log().startOffset() == partition.log().endOffset();
  }
}
