package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.protocol.ClientPattern;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The topics that a group's members subscribe to, by name and by pattern. */
final class Subscriptions {
  private final Map<String, Integer> subscribersByName = new HashMap<>();
  private final Map<String, Matches> byRegex = new HashMap<>();
  private final Groups groups;
  private final GroupRecords records;
  private long matchedAt;
  private boolean anyUnmatched;

  Subscriptions(Groups groups, GroupRecords records) {
    this.groups = groups;
    this.records = records;
    this.matchedAt = groups.time().now();
  }

  boolean includes(String topic) {
    return subscribersByName.containsKey(topic)
        || byRegex.values().stream().anyMatch(matches -> matches.topics.contains(topic));
  }

  Set<String> topics() {
    Set<String> topics = new HashSet<>(subscribersByName.keySet());
    byRegex.values().forEach(matches -> topics.addAll(matches.topics));
    return topics;
  }

  Set<String> topicsOf(Profile profile) {
    Matches matches = byRegex.get(profile.regex());
    if (matches == null) {
      return profile.topics();
    }
    Set<String> topics = new HashSet<>(profile.topics());
    topics.addAll(matches.topics);
    return topics;
  }

  Set<String> regexes() {
    return byRegex.keySet();
  }

  /** Refuses a pattern that is not valid. */
  void check(@Nullable String regex) {
    if (regex != null && !regex.isEmpty() && !byRegex.containsKey(regex)) {
      new ClientPattern(regex);
    }
  }

  /** Whether the change calls for a new assignment. A new pattern that matches nothing does not. */
  boolean mattersToAssignment(Profile before, Profile after, Predicate<String> mayDescribe) {
    if (before.subscribesLike(after)) {
      return false;
    }
    return !before.topics().equals(after.topics())
        || after.regex().isEmpty()
        || byRegex.containsKey(after.regex())
        || !topicsOf(before).equals(before.topics())
        || (!groups.configs().kafkaDefaults()
            && !match(new ClientPattern(after.regex()), mayDescribe).isEmpty());
  }

  void add(Profile profile, Predicate<String> mayDescribe) {
    profile.topics().forEach(topic -> subscribersByName.merge(topic, 1, Integer::sum));
    if (!profile.regex().isEmpty()) {
      Matches matches = byRegex.get(profile.regex());
      if (matches == null) {
        matches = new Matches(new ClientPattern(profile.regex()), mayDescribe);
        byRegex.put(profile.regex(), matches);
        if (groups.configs().kafkaDefaults()) {
          anyUnmatched = true;
        } else {
          store(profile.regex(), matches, match(matches.pattern, mayDescribe));
        }
      }
      matches.subscribers++;
      matches.mayDescribe = mayDescribe;
    }
  }

  void remove(Profile profile) {
    for (String topic : profile.topics()) {
      subscribersByName.computeIfPresent(topic, (name, count) -> count == 1 ? null : count - 1);
    }
    Matches matches = byRegex.get(profile.regex());
    if (matches != null && --matches.subscribers == 0) {
      byRegex.remove(profile.regex());
      records.regexGone(profile.regex());
    }
  }

  /** Whether the patterns are due to be matched again, which is how they follow changes of ACLs. */
  boolean isRematchDue() {
    return !byRegex.isEmpty()
        && groups.time().now() - matchedAt
            > groups.configs().broker().getLong("group.consumer.regex.refresh.interval.ms");
  }

  /** Whether a new pattern waits to be matched after the reply, as Kafka does it. */
  boolean hasUnmatched() {
    return anyUnmatched;
  }

  /** Matches every pattern against every topic. Returns whether any result has changed. */
  boolean rematch() {
    matchedAt = groups.time().now();
    anyUnmatched = false;
    boolean changed = false;
    for (var entry : byRegex.entrySet()) {
      Matches matches = entry.getValue();
      Set<String> topics = match(matches.pattern, matches.mayDescribe);
      if (!topics.equals(matches.topics)) {
        store(entry.getKey(), matches, topics);
        changed = true;
      }
    }
    return changed;
  }

  /** Matches one topic that has come or gone. Returns whether any result has changed. */
  boolean rematch(String topic) {
    boolean exists = groups.cluster().topic(topic) != null;
    boolean changed = false;
    for (Matches matches : byRegex.values()) {
      if (matches.pattern.matches(topic)
          && (exists && matches.mayDescribe.test(topic)
              ? matches.topics.add(topic)
              : matches.topics.remove(topic))) {
        matches.unrecorded = true;
        changed = true;
      }
    }
    return changed;
  }

  /**
   * A pattern's record lists all of its topics, so it is written once for each epoch and not for
   * each topic.
   */
  void recordMatches() {
    byRegex.forEach(
        (regex, matches) -> {
          if (matches.unrecorded) {
            store(regex, matches, matches.topics);
          }
        });
  }

  private void store(String regex, Matches matches, Set<String> topics) {
    matches.topics = topics;
    matches.unrecorded = false;
    records.regex(regex, topics);
  }

  private Set<String> match(ClientPattern pattern, Predicate<String> mayDescribe) {
    return groups.cluster().topics().stream()
        .map(ClusterTopic::name)
        .filter(pattern::matches)
        .filter(mayDescribe)
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static final class Matches {
    final ClientPattern pattern;

    /** The rights of the latest subscriber. */
    Predicate<String> mayDescribe;

    Set<String> topics = new HashSet<>();
    boolean unrecorded;
    int subscribers;

    Matches(ClientPattern pattern, Predicate<String> mayDescribe) {
      this.pattern = pattern;
      this.mayDescribe = mayDescribe;
    }
  }
}
