package dev.embeddedbroker.internal.security.quota;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.PrincipalName;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.RealTime;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Client quotas, and what each client has used of them on each node. They keep real time. */
public final class Quotas {
  private static final int IDLE_CHECK_FROM = 1024;

  private final Map<QuotaEntity, Map<QuotaKind, Double>> limits = new LinkedHashMap<>();
  private final Map<Account, Rate> rates = new HashMap<>();
  private final Map<Account, TokenBucket> buckets = new HashMap<>();
  private final Settings broker;
  private final RealTime time;
  private int mutationThrottle;

  public Quotas(Settings broker, RealTime time) {
    this.broker = broker;
    this.time = time;
  }

  public Map<QuotaEntity, Map<QuotaKind, Double>> all() {
    return Collections.unmodifiableMap(limits);
  }

  /**
   * Checks changes by key, where no value removes a quota, and returns the action that makes them.
   */
  public Runnable plan(QuotaEntity entity, Map<String, OptionalDouble> changes) {
    entity.check();
    Map<QuotaKind, Double> next = new EnumMap<>(QuotaKind.class);
    next.putAll(limits.getOrDefault(entity, Map.of()));
    changes.forEach(
        (key, change) ->
            change.ifPresentOrElse(
                value -> next.put(QuotaKind.checked(key, value, entity), value),
                () -> next.keySet().removeIf(kind -> kind.key().equals(key))));
    return () -> limits.compute(entity, (same, old) -> next.isEmpty() ? null : next);
  }

  public boolean limits(QuotaKind kind, Caller caller) {
    return find(kind, caller) != null;
  }

  /** Counts what a request has used, and returns how many milliseconds its client must wait. */
  public int charge(QuotaKind kind, Caller caller, double amount) {
    Limit limit = find(kind, caller);
    if (limit == null) {
      return 0;
    }
    long now = time.elapsedMillis();
    long sampleMillis = 1000L * broker.getInt("quota.window.size.seconds");
    if (rates.size() >= IDLE_CHECK_FROM && !rates.containsKey(limit.account)) {
      rates.values().removeIf(rate -> rate.isIdle(now));
    }
    Rate rate =
        rates.computeIfAbsent(
            limit.account, account -> new Rate(broker.getInt("quota.window.num"), sampleMillis));
    rate.add(amount, now);
    long wait = rate.millisUntilWithin(limit.perSecond, now);
    // One slow request, or a pause of the JVM, must not lock a client out for long.
    return (int)
        Math.min(
            wait,
            kind == QuotaKind.REQUEST_TIME
                ? Math.min(sampleMillis, Integer.MAX_VALUE)
                : Integer.MAX_VALUE);
  }

  /** The most that one fetch may return: what the quota gives in a whole window. */
  public int maxFetchBytes(Caller caller) {
    Limit limit = find(QuotaKind.FETCHED_BYTES, caller);
    return limit == null
        ? Integer.MAX_VALUE
        : (int)
            (limit.perSecond
                * Math.max(1, broker.getInt("quota.window.num") - 1)
                * broker.getInt("quota.window.size.seconds"));
  }

  /**
   * Counts partitions that are about to be created or deleted (KIP-599).
   *
   * @param refusable whether the client understands a refusal; others are only made to wait
   */
  public void chargeMutations(Caller caller, int partitions, boolean refusable) {
    Limit limit = find(QuotaKind.MUTATIONS, caller);
    if (limit == null) {
      return;
    }
    long now = time.elapsedMillis();
    double burst =
        limit.perSecond
            * broker.getInt("controller.quota.window.num")
            * broker.getInt("controller.quota.window.size.seconds");
    if (buckets.size() >= IDLE_CHECK_FROM && !buckets.containsKey(limit.account)) {
      buckets.values().removeIf(bucket -> bucket.isFull(now));
    }
    TokenBucket bucket =
        buckets.computeIfAbsent(limit.account, account -> new TokenBucket(burst, now));
    bucket.refill(limit.perSecond, burst, now);
    if (refusable && bucket.millisInDebt() > 0) {
      mutationThrottle = bucket.millisInDebt();
      throw new Refusal(ErrorCode.THROTTLING_QUOTA_EXCEEDED);
    }
    bucket.take(partitions);
    mutationThrottle = refusable ? 0 : bucket.millisInDebt();
  }

  /** The wait that the request just handled has earned by its mutations. It is given out once. */
  public int takeMutationThrottle() {
    int millis = mutationThrottle;
    mutationThrottle = 0;
    return millis;
  }

  public boolean isEmpty() {
    return limits.isEmpty();
  }

  /**
   * The most specific quota wins: the user counts before the client id, a name before a default.
   */
  private @Nullable Limit find(QuotaKind kind, Caller caller) {
    String user = PrincipalName.of(caller).name();
    for (Map<String, Optional<String>> userPart : choices(QuotaEntity.USER, user)) {
      for (Map<String, Optional<String>> clientPart :
          choices(QuotaEntity.CLIENT_ID, caller.clientId())) {
        Map<String, Optional<String>> names = new HashMap<>(userPart);
        names.putAll(clientPart);
        Double perSecond = limits.getOrDefault(new QuotaEntity(names), Map.of()).get(kind);
        if (perSecond != null) {
          // Mutations are counted by the controller, of which there is one.
          int node = kind == QuotaKind.MUTATIONS ? -1 : caller.nodeId();
          return new Limit(
              new Account(
                  kind,
                  node,
                  userPart.isEmpty() ? "" : user,
                  clientPart.isEmpty() ? "" : caller.clientId()),
              perSecond);
        }
      }
    }
    return null;
  }

  private static List<Map<String, Optional<String>>> choices(String type, String name) {
    return List.of(Map.of(type, Optional.of(name)), Map.of(type, Optional.empty()), Map.of());
  }

  /** The clients that share one quota. */
  private record Account(QuotaKind kind, int nodeId, String user, String clientId) {}

  private record Limit(Account account, double perSecond) {}
}
