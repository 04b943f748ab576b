package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.hooks.Action;
import dev.embeddedbroker.internal.hooks.Exchange;
import java.util.HashSet;
import java.util.Set;

/** What one instance has done in a run, or the clients that belong to none. */
final class Activity {
  /** From 1, in the order in which they started; 0 for the clients of no instance. */
  final int number;

  final Set<String> groupIds = new HashSet<>();
  final Set<String> clientIds = new HashSet<>();
  final Set<String> consumerIds = new HashSet<>();
  int requests;
  int fetches;
  int joins;
  int commits;
  int writes;
  int newsOfRebalances;
  long fetchedAt;

  /** What it does from now on is recorded, but not counted: no fault strikes a zombie. */
  boolean isZombie;

  Activity(int number) {
    this.number = number;
  }

  void arrived(Exchange exchange, long now) {
    requests++;
    clientIds.add(exchange.clientId());
    if (isFetch(exchange) || isHeartbeat(exchange) || exchange.api() == Api.JOIN_GROUP) {
      consumerIds.add(exchange.clientId());
    }
    if (isFetch(exchange)) {
      fetches++;
      fetchedAt = now;
    }
    if (exchange.isNewsOfARebalance()) {
      joins++;
      newsOfRebalances++;
    }
    for (Action action : exchange.actions()) {
      if (action.kind() == Action.Kind.JOIN) {
        groupIds.add(action.name());
      }
      commits += action.kind() == Action.Kind.COMMIT ? 1 : 0;
      writes += action.kind() == Action.Kind.WRITE ? 1 : 0;
    }
  }

  static boolean isFetch(Exchange exchange) {
    return exchange.api() == Api.FETCH || exchange.api() == Api.SHARE_FETCH;
  }

  static boolean isHeartbeat(Exchange exchange) {
    return exchange.api().name().endsWith("HEARTBEAT");
  }
}
