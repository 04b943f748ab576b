package dev.embeddedbroker.internal.trial;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.Leadership;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.fault.RivalMember;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.MemberValue;
import dev.embeddedbroker.internal.schedule.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** Writes the script of a fault that strikes the cluster or a group. Each uses only real causes. */
final class Strikes {
  // Lets the requests behind it pile up, as a slow answer does.
  private static final long SLOW_ERROR_MILLIS = 30;

  // A client backs off for up to a second before it connects again, and again before it asks.
  private static final long BACK_OFF_MILLIS = 2500;
  private static final long RIVAL_STAYS_MILLIS = 150;

  private final Trial trial;
  private final Hit hit;
  private final Domain domain;
  private final Conduct conduct;
  private final Script script;

  Strikes(Trial trial, Hit hit) {
    this.trial = trial;
    this.hit = hit;
    this.domain = trial.parts().domain();
    this.conduct = hit.conduct();
    // A consumer that has never committed would start again past its records, which no
    // application that has been running for a while does.
    this.script =
        new Script(trial.now())
            .then(
                () ->
                    conduct
                        .groups(domain.groups())
                        .forEach(trial.parts().faults().redelivery()::commitStartingPoints));
  }

  /** Nothing if the fault cannot strike here. */
  Optional<Script> script() {
    Instance instance = hit.instance();
    return switch (hit.strike().type()) {
      case DISCONNECT -> Optional.of(script.then(hit::hangUp));
      case ERROR ->
          Optional.of(
              script
                  .pause(SLOW_ERROR_MILLIS)
                  .then(() -> hit.refuse(ErrorCode.valueOf(hit.strike().detail()))));
      case OUTAGE -> Optional.of(outage());
      case EVICT -> groups().isEmpty() ? Optional.empty() : Optional.of(evict());
      case RIVAL -> groups().stream().filter(RivalMember::fits).findFirst().map(this::rival);
      case MOVE_LEADER, MOVE_COORDINATOR -> replicated().map(this::move);
      case CRASH_LEADER -> replicated().map(this::crashLeader);
      case CRASH, STALL_AND_CRASH, ZOMBIE ->
          Optional.ofNullable(instance).map(each -> new Takeover(trial, hit, each).write(script));
    };
  }

  private Script outage() {
    boolean reads = conduct.fetches > 0;
    AtomicInteger before = new AtomicInteger();
    IntSupplier signs = () -> reads ? conduct.fetches : conduct.requests;
    return script
        .then(hit::hangUp)
        .then(trial::beginOutage)
        .pause(TimeUnit.SECONDS.toMillis(Long.parseLong(hit.strike().detail())))
        .then(trial::endOutage)
        .then(() -> before.set(signs.getAsInt()))
        .until(() -> signs.getAsInt() > before.get(), BACK_OFF_MILLIS);
  }

  private Script evict() {
    List<String> ids = groups().stream().map(GroupState::id).toList();
    int notices = conduct.rebalanceNotices;
    script.then(
        () -> {
          for (GroupState group : groups()) {
            for (MemberValue member : conduct.membersOf(group)) {
              if (!isOfAGroup() || member.clientId().equals(hit.call().caller().clientId())) {
                trial
                    .parts()
                    .faults()
                    .redelivery()
                    .evict(Objects.requireNonNull(domain.groups().find(group.id())), member);
              }
            }
          }
        });
    int joins = conduct.joins;
    BooleanSupplier isBack = () -> conduct.isStableIn(ids, domain.groups());
    return goOnOnceHeard(notices)
        .until(
            () ->
                conduct.joins > joins
                    || isBack.getAsBoolean()
                    || !trial.isConnected(hit.instance()),
            trial.recoveryMillis())
        .until(() -> conduct.joins == joins || isBack.getAsBoolean(), trial.recoveryMillis());
  }

  private Script rival(GroupState group) {
    String id = group.id();
    List<RivalMember> rival = new ArrayList<>();
    BooleanSupplier stable =
        () ->
            conduct.isStableIn(List.of(id), domain.groups()) || !trial.isConnected(hit.instance());
    int notices = conduct.rebalanceNotices;
    script.then(
        () -> {
          if (RivalMember.fits(domain.groups().find(id))) {
            rival.add(RivalMember.join(domain, trial.parts().apis(), id));
          }
        });
    return goOnOnceHeard(notices)
        .until(stable, trial.recoveryMillis())
        .pause(RIVAL_STAYS_MILLIS)
        .then(() -> rival.forEach(RivalMember::vanish))
        .until(stable, trial.recoveryMillis());
  }

  /** Clients keep real time, so only this makes a rebalance strike while records are in hand. */
  private Script goOnOnceHeard(int notices) {
    AtomicBoolean released = new AtomicBoolean();
    Runnable release =
        () -> {
          if (!released.getAndSet(true)) {
            hit.goOn().run();
          }
        };
    if (hit.step().kind() == Step.Kind.READ) {
      script
          .then(() -> trial.beforeNextHeartbeat(release))
          .until(released::get, trial.recoveryMillis());
    } else if (hit.step().kind() == Step.Kind.WRITE) {
      // A sticky assignor may leave the member all that it has, and then it is told nothing.
      script.until(
          () ->
              conduct.rebalanceNotices > notices
                  || groups().stream().anyMatch(GroupState::isStable),
          trial.recoveryMillis());
    }
    return script.then(release);
  }

  private Script move(List<Partition> partitions) {
    return script
        .then(
            () -> {
              for (Partition partition : partitions) {
                partition.inSyncReplicas().stream()
                    .filter(node -> node != partition.leader())
                    .findFirst()
                    .ifPresent(node -> leadership().moveLeader(partition, node));
              }
            })
        .then(hit.goOn());
  }

  private Script crashLeader(List<Partition> partitions) {
    int leader = partitions.get(0).leader();
    List<Integer> followers =
        domain.cluster().nodes().stream().map(ClusterNode::id).filter(id -> id != leader).toList();
    return script.then(
        () -> {
          followers.forEach(leadership()::pauseReplication);
          hit.goOn().run();
          trial.parts().instances().disconnect(peer -> peer.nodeId() == leader);
          leadership().crashNode(leader);
          leadership().startNode(leader);
          followers.forEach(leadership()::resumeReplication);
        });
  }

  /** A cluster that the test has weakened might not survive more. */
  private Optional<List<Partition>> replicated() {
    return Optional.of(
            Steps.servedBy(hit.step(), hit.call(), domain.cluster()).stream()
                .filter(partition -> partition.inSyncReplicas().size() > 1)
                .toList())
        .filter(partitions -> !partitions.isEmpty() && !domain.cluster().isDegraded());
  }

  private List<GroupState> groups() {
    return conduct.groups(domain.groups()).stream()
        .filter(group -> !isOfAGroup() || group.id().equals(hit.step().name()))
        .toList();
  }

  private boolean isOfAGroup() {
    return hit.step().kind() == Step.Kind.COMMIT || hit.step().kind() == Step.Kind.JOIN;
  }

  private Leadership leadership() {
    return new Leadership(
        domain.cluster(), domain.features(), domain.configs().broker(), domain.time());
  }
}
