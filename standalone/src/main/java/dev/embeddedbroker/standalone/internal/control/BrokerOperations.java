package dev.embeddedbroker.standalone.internal.control;

import static dev.embeddedbroker.standalone.internal.control.Operation.TIMEOUT;
import static dev.embeddedbroker.standalone.internal.control.Operation.doing;
import static dev.embeddedbroker.standalone.internal.control.Operation.listing;
import static dev.embeddedbroker.standalone.internal.control.Operation.of;

import dev.embeddedbroker.Node;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.Report;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.standalone.internal.control.Answers.BrokerInfo;
import dev.embeddedbroker.standalone.internal.control.Answers.ClockInfo;
import dev.embeddedbroker.standalone.internal.control.Answers.NodeInfo;
import dev.embeddedbroker.standalone.internal.control.Answers.ReportInfo;
import dev.embeddedbroker.standalone.internal.control.Answers.RequestInfo;
import java.util.List;

/** The calls about a whole broker, its nodes and its clock. */
final class BrokerOperations {
  private BrokerOperations() {}

  static List<Operation> all() {
    return List.of(
        listing(
            "GET /brokers",
            "Lists the brokers.",
            BrokerInfo.class,
            request ->
                request.brokers().all().stream().map(each -> describe(each, request)).toList()),
        of(
            "POST /brokers",
            "Starts a further broker. Its controlUrl takes all of these calls.",
            BrokerInfo.class,
            request -> describe(request.brokers().start(request), request),
            "name:string",
            "topics:strings",
            "config:object",
            "nodes:integer",
            "schemaRegistry:boolean",
            "kafkaDefaults:boolean",
            "kafkaVersion:string",
            "seed:integer"),
        of(
            "GET /brokers/{broker}",
            "Gives a broker's addresses.",
            BrokerInfo.class,
            request -> describe(request.brokers().get(request.variable("broker")), request)),
        doing(
            "DELETE /brokers/{broker}",
            "Verifies and closes a broker. It closes even if that fails. With failed, its test says whether run is to report on it.",
            request -> request.brokers().close(request.variable("broker"), verdict(request)),
            "failed:boolean"),
        doing(
            "POST /reset",
            "Empties the broker for the next test, under its running clients.",
            request -> request.broker().reset()),
        doing(
            "POST /verify",
            "Checks that each fault has hit, and that each assertion still holds.",
            request -> request.broker().verify()),
        doing(
            "POST /await-idle",
            "Waits until every running group has finished its work.",
            request -> request.broker().awaitIdle(request.timeout()),
            TIMEOUT),
        of(
            "GET /report",
            "Gives the report as text and as a page.",
            ReportInfo.class,
            request -> {
              Report report = request.broker().report();
              return new ReportInfo(report.text(), report.html());
            }),
        listing(
            "GET /requests",
            "Gives the journal of the latest requests.",
            RequestInfo.class,
            request ->
                request.broker().requests().stream().map(BrokerOperations::describe).toList()),
        of(
            "GET /clock",
            "Gives the time on the broker's clock.",
            ClockInfo.class,
            request -> new ClockInfo(request.broker().clock().now().toEpochMilli())),
        doing(
            "POST /clock/advance",
            "Moves the clock ahead, and fires the timers that fall due.",
            request -> request.broker().clock().advance(request.millis("ms")),
            "ms:integer!"),
        of(
            "GET /nodes/{node}",
            "Describes a node.",
            NodeInfo.class,
            request ->
                new NodeInfo(
                    request.node().id(), request.node().address(), request.node().isRunning())),
        node("stop", "Shuts a node down cleanly.", Node::stop),
        node("crash", "Kills a node, with no hand-over.", Node::crash),
        node("start", "Starts a node again.", Node::start),
        node(
            "start-with-empty-disk",
            "Starts a node that has lost all that it held.",
            Node::startWithEmptyDisk),
        node("pause-replication", "Makes a follower fall behind.", Node::pauseReplication),
        node("resume-replication", "Lets a follower catch up.", Node::resumeReplication));
  }

  private static Operation node(
      String word, String summary, java.util.function.Consumer<Node> action) {
    return doing("POST /nodes/{node}/" + word, summary, request -> action.accept(request.node()));
  }

  private static Brokers.Verdict verdict(Request request) {
    if (!request.has("failed")) {
      return Brokers.Verdict.UNKNOWN;
    }
    return request.flag("failed") ? Brokers.Verdict.FAILED : Brokers.Verdict.PASSED;
  }

  private static BrokerInfo describe(Brokers.Hosted hosted, Request request) {
    return new BrokerInfo(
        hosted.id(),
        hosted.label().name(),
        hosted.broker().bootstrapServers(),
        request.root() + "/brokers/" + hosted.id(),
        (String) hosted.broker().clientConfig().get(RegistryHost.URL_CONFIG));
  }

  private static RequestInfo describe(RecordedRequest request) {
    return new RequestInfo(
        request.api(),
        request.version(),
        request.clientId(),
        request.node(),
        request.time().toEpochMilli(),
        request.answered(),
        request.topics(),
        request.partitions(),
        request.groups(),
        request.transactionalIds(),
        request.errors(),
        request.faults());
  }
}
