package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a report calls the members of a group. Those that could be taken for each other, as all of
 * librdkafka's are called {@code rdkafka}, are numbered in the order in which they joined.
 */
public final class MemberNames {
  public static final MemberNames PLAIN = new MemberNames(Map.of());

  private final Map<String, String> numberedById;

  private MemberNames(Map<String, String> numberedById) {
    this.numberedById = numberedById;
  }

  public static MemberNames of(GroupHistory group, long now) {
    Map<String, List<MemberHistory>> byName = new HashMap<>();
    for (MemberHistory stay : group.stays()) {
      if (stay.value.instanceId().isEmpty()) {
        byName.computeIfAbsent(Words.name(stay.value), name -> new ArrayList<>()).add(stay);
      }
    }
    byName.values().removeIf(stays -> stays.size() == 1);
    Set<String> confusable = byName.isEmpty() ? Set.of() : atBothEndsOfAMove(group, now);
    Map<String, String> numbered = new HashMap<>();
    byName.forEach(
        (name, stays) -> {
          if (confusable.contains(name) || overlap(stays)) {
            List<String> ids =
                stays.stream().map(stay -> stay.value.memberId()).distinct().toList();
            for (int i = 0; i < ids.size(); i++) {
              numbered.put(ids.get(i), name + " #" + (i + 1));
            }
          }
        });
    return new MemberNames(numbered);
  }

  public String of(Member member) {
    return numberedById.getOrDefault(member.memberId(), Words.name(member));
  }

  private static boolean overlap(List<MemberHistory> stays) {
    return IntStream.range(1, stays.size())
        .anyMatch(i -> stays.get(i).joinedAt < stays.get(i - 1).leftAt);
  }

  private static Set<String> atBothEndsOfAMove(GroupHistory group, long now) {
    Set<String> names = new HashSet<>();
    for (RebalanceLog rebalance : group.rebalances) {
      for (Rebalance.Move move : rebalance.value(now).moves()) {
        move.from()
            .map(Words::name)
            .filter(name -> move.to().map(Words::name).filter(name::equals).isPresent())
            .ifPresent(names::add);
      }
    }
    return names;
  }
}
