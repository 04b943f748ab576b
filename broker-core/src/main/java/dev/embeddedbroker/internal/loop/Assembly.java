package dev.embeddedbroker.internal.loop;

import dev.embeddedbroker.internal.api.ApiTable;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.CapacityGate;
import dev.embeddedbroker.internal.api.CoordinatorLoads;
import dev.embeddedbroker.internal.api.CoordinatorWrites;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.JournalStage;
import dev.embeddedbroker.internal.api.RequestDecoder;
import dev.embeddedbroker.internal.api.Slot;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.api.security.LoginGate;
import dev.embeddedbroker.internal.api.security.Throttling;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.cluster.Leadership;
import dev.embeddedbroker.internal.cluster.LogCleaner;
import dev.embeddedbroker.internal.cluster.RemovedBatches;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.fault.RivalMember;
import dev.embeddedbroker.internal.fetch.Fetches;
import dev.embeddedbroker.internal.fetch.share.ShareFetches;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.OffsetExpiry;
import dev.embeddedbroker.internal.history.GroupLog;
import dev.embeddedbroker.internal.history.History;
import dev.embeddedbroker.internal.hooks.DeclaredTopic;
import dev.embeddedbroker.internal.intercept.Gate;
import dev.embeddedbroker.internal.intercept.Gates;
import dev.embeddedbroker.internal.net.BrokerThread;
import dev.embeddedbroker.internal.net.Listener;
import dev.embeddedbroker.internal.net.Service;
import dev.embeddedbroker.internal.net.Traffic;
import dev.embeddedbroker.internal.progress.Positions;
import dev.embeddedbroker.internal.progress.Work;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.report.Reporter;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.txn.ProducerExpiry;
import dev.embeddedbroker.internal.txn.Transactions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds the parts of a broker and wires the news that travels up between them. */
public final class Assembly {
  public final Domain domain;
  final Service service;
  public final ApiTable apis;
  public final FaultBoard faults;
  public final JournalStage journal;
  public final History history;
  public final Positions positions;
  public final Work work;
  public final RemovedBatches removed;
  public final List<RivalMember> rivals = new ArrayList<>();
  public final Map<Port, Listener> listeners = new HashMap<>();
  public final Slot behindJournal;
  private final Slot first;
  private @Nullable Gates gates;
  private @Nullable BrokerThread thread;

  /** Needs no thread and no socket until {@link #open}, so a simulation can drive it. */
  public Assembly(
      BrokerSpec spec,
      List<ClusterNode> nodes,
      BrokerTime time,
      Consumer<Throwable> onBug,
      Runnable onServed) {
    Configs configs = new Configs(spec.config(), spec.nodes(), spec.kafkaDefaults());
    Cluster cluster = new Cluster(nodes, configs, time);

    Fetches fetches = new Fetches(cluster, configs, time);
    cluster.addListener(fetches);
    LogCleaner cleaner = new LogCleaner(configs.broker(), time);
    cluster.addListener(cleaner);
    time.afterEachJump(cleaner::clockJumped);

    Groups groups = new Groups(cluster, configs, time);
    if (!spec.kafkaDefaults() && !spec.config().containsKey("group.initial.rebalance.delay.ms")) {
      groups.arrivals().letGroupsGather();
    }
    groups.listeners().add(fetches);
    cluster.addListener(groups.offsets());
    cluster.addListener(groups);
    groups.listeners().add(new OffsetExpiry(groups));

    ShareFetches shareFetches = new ShareFetches(groups);
    cluster.addListener(shareFetches);
    Features features = new Features(spec.release());
    Transactions transactions = new Transactions(cluster, configs, features, time);
    cluster.addListener(new ProducerExpiry(configs.broker(), time));
    Security security = new Security(spec.security(), configs.broker(), time.real());
    domain =
        new Domain(
            time,
            configs,
            cluster,
            features,
            security,
            fetches,
            shareFetches,
            groups,
            transactions,
            spec.policies());

    apis = new ApiTable(domain, spec.release());

    // Built from the handler outwards: the stage that is added last sees a request first.
    Stage stages =
        call -> security.hasQuotas() ? Throttling.serve(call, security.quotas()) : call.handle();
    stages = new CoordinatorWrites(domain, stages);
    if (spec.kafkaDefaults()) {
      stages = CoordinatorLoads.before(stages, domain);
    }
    stages = CapacityGate.before(stages, cluster.capacity());
    positions = new Positions(groups);
    faults = new FaultBoard(domain, positions, spec.seed(), stages, this::faultHit);
    stages = faults.stage();
    if (security.requiresLogin()) {
      stages = LoginGate.before(stages, domain);
    }
    behindJournal = new Slot(stages);
    journal = new JournalStage(time, behindJournal);
    first = new Slot(journal);
    stages = first;
    history = new History(domain);
    journal.addListener(history);
    groups.listeners().add(history);
    groups.listeners().add(new GroupLog(journal.log));
    cluster.addListener(history);
    time.afterEachJump(history::clockJumped);
    journal.addListener(positions);
    groups.listeners().add(positions);
    cluster.addListener(positions);
    work = new Work(domain, positions);
    journal.addListener(work);
    groups.listeners().add(work);
    cluster.addListener(work);
    removed = new RemovedBatches(cluster);
    cluster.addListener(removed);
    service =
        new Service(
            new Traffic(configs.limits()),
            security,
            new RequestDecoder(apis, configs.limits()),
            stages,
            onBug,
            onServed);

    // Someone who asks for several nodes expects declared topics to outlive one of them.
    int replicas =
        spec.config().containsKey("default.replication.factor")
            ? Math.min(configs.broker().getInt("default.replication.factor"), spec.nodes())
            : Math.min(3, spec.nodes());
    for (DeclaredTopic topic : spec.topics()) {
      cluster.createTopic(
          topic.name(), cluster.place(topic.partitions(), replicas), topic.config());
    }
  }

  public void open(BrokerThread eventLoop, List<Port> ports) {
    thread = eventLoop;
    for (Port port : ports) {
      listen(port);
    }
  }

  /** Whether a connection has closed, and the domain has yet to hear of it. */
  boolean hasClosingConnections() {
    return service.traffic().connections()
        > listeners.values().stream().mapToInt(Listener::connections).sum();
  }

  public RivalMember addRival(String groupId) {
    RivalMember rival = RivalMember.join(domain, apis, groupId);
    rivals.add(rival);
    return rival;
  }

  public Gates gates() {
    if (gates == null) {
      gates = first.insert(next -> new Gates(domain, this::disconnect, next));
    }
    return gates;
  }

  /** Nothing more is heard from the instance, and nothing is waited for. */
  public void shut(Gate gate) {
    work.gone(peer -> gates().of(peer) == gate);
    gate.shut();
  }

  private void disconnect(Predicate<Peer> chosen) {
    work.dropping(chosen);
    listeners.values().forEach(listener -> listener.drop(chosen));
  }

  public Leadership leadership() {
    return new Leadership(
        domain.cluster(), domain.features(), domain.configs().broker(), domain.time());
  }

  public Backlog backlog() {
    return work.backlog(faults.holdsClientsUp());
  }

  public Reporter reporter() {
    return new Reporter(domain, history, faults, journal);
  }

  public void listen(Port port) {
    domain.cluster().nodes().get(port.nodeId).advertise(port.entrance.route(), port.advertised);
    listeners.put(
        port,
        new Listener(
            Objects.requireNonNull(thread), port.socket(), port.nodeId, port.entrance, service));
  }

  public void close(Port port) {
    Objects.requireNonNull(listeners.remove(port)).close();
  }

  private void faultHit(Call<?, ?> call, String fault) {
    journal.faultHit(call, fault);
  }

  public static List<ClusterNode> nodes(BrokerSpec spec, List<Port> ports) {
    List<ClusterNode> nodes = new ArrayList<>();
    for (int id = 0; id < spec.nodes(); id++) {
      List<String> bound = new ArrayList<>();
      List<String> advertised = new ArrayList<>();
      for (int index = id; index < ports.size(); index += spec.nodes()) {
        bound.add(ports.get(index).bound.toString());
        advertised.add(ports.get(index).advertised.toString());
      }
      Map<String, String> own = new HashMap<>(spec.nodeConfig().getOrDefault(id, Map.of()));
      own.put("listeners", String.join(",", bound));
      own.put("advertised.listeners", String.join(",", advertised));
      String rack = spec.config().get("broker.rack");
      if (rack != null) {
        own.putIfAbsent("broker.rack", rack);
      }
      ClusterNode node =
          new ClusterNode(id, ports.get(id).advertised.host(), ports.get(id).advertised.port());
      node.setOwnConfig(own);
      nodes.add(node);
    }
    return nodes;
  }
}
