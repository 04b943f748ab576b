package dev.embeddedbroker.standalone.internal.control;

import static dev.embeddedbroker.standalone.internal.control.Operation.TIMEOUT;
import static dev.embeddedbroker.standalone.internal.control.Operation.doing;
import static dev.embeddedbroker.standalone.internal.control.Operation.of;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.FaultRule;
import dev.embeddedbroker.Faults;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The calls that put faults in force, and those about one fault. */
final class FaultOperations {
  private enum Action {
    FAIL,
    DELAY,
    HOLD,
    DISCONNECT,
    NEVER_ANSWER,
    CORRUPT_BATCH
  }

  private FaultOperations() {}

  static List<Operation> all() {
    return List.of(
        arming(
                "POST /faults",
                "Puts a rule in force. Its action is fail (with error), delay (with ms), hold, disconnect, never-answer or corrupt-batch.",
                FaultOperations::rule,
                "action:string!",
                "error:string",
                "ms:integer",
                "apis:strings",
                "topic:string",
                "partition:integer",
                "group:string",
                "transactionalId:string",
                "clientId:string",
                "node:integer",
                "skip:integer",
                "probability:number",
                "times:integer",
                "untilRemoved:boolean",
                "afterDoingTheWork:boolean")
            .where("action", Action.class)
            .where("error", ErrorCode.class)
            .where("apis", Api.class),
        arming(
            "POST /faults/lose-next-acknowledgement",
            "Stores the next records, and drops the connection before their producer hears of it.",
            request ->
                request.has("topic")
                    ? faults(request).loseNextAcknowledgement(request.text("topic"))
                    : faults(request).loseNextAcknowledgement(),
            "topic:string"),
        arming(
            "POST /faults/cut-off",
            "Cuts off a client, as if it had crashed.",
            request -> faults(request).cutOff(request.text("clientId")),
            "clientId:string!"),
        arming(
            "POST /faults/stale-metadata",
            "Answers Metadata with today's leaders for a while.",
            request -> faults(request).staleMetadata(request.millis("ms")),
            "ms:integer!"),
        arming(
            "POST /groups/{group}/fail-next-commit",
            "Fails the group's next commit.",
            request -> faults(request).failNextCommit(request.variable("group"))),
        arming(
            "POST /groups/{group}/rebalance-before-next-commit",
            "Makes the records that the group is processing come again.",
            request -> request.group().rebalanceBeforeNextCommit()),
        arming(
            "POST /groups/{group}/hold-rebalance",
            "Keeps a rebalance from ending until the fault is released.",
            request -> request.group().holdRebalance()),
        arming(
            "POST /schema-registry/fail",
            "Makes the registry answer with an HTTP status.",
            request ->
                request
                    .broker()
                    .schemaRegistry()
                    .failWith(
                        request.integer("status"),
                        request.has("times") ? request.integer("times") : Integer.MAX_VALUE),
            "status:integer!",
            "times:integer"),
        arming(
            "POST /schema-registry/stall",
            "Keeps the registry's requests waiting.",
            request -> request.broker().schemaRegistry().stall()),
        of(
            "GET /faults/{fault}",
            "Gives how often a fault has hit.",
            Answers.FaultInfo.class,
            request -> new Answers.FaultInfo(fault(request).hits(), fault(request).toString())),
        doing(
            "POST /faults/{fault}/await",
            "Waits until a fault has hit, by default once.",
            request ->
                fault(request)
                    .awaitHits(
                        request.has("hits") ? request.integer("hits") : 1, request.timeout()),
            "hits:integer",
            TIMEOUT),
        doing(
            "POST /faults/{fault}/release",
            "Lets go of what a fault holds.",
            request -> fault(request).release()),
        doing("DELETE /faults/{fault}", "Ends a fault.", request -> fault(request).remove()));
  }

  private static Operation arming(
      String route, String summary, Function<Request, Fault> arm, String... fields) {
    return of(
        route,
        summary + " It gives the fault's id. Unless it is optional, it must hit.",
        Answers.Created.class,
        request -> {
          Fault fault = arm.apply(request);
          return new Answers.Created(
              request.hosted().keep(request.flag("optional") ? fault.optional() : fault));
        },
        Stream.concat(Stream.of(fields), Stream.of("optional:boolean")).toArray(String[]::new));
  }

  private static Faults faults(Request request) {
    return request.broker().faults();
  }

  private static Fault fault(Request request) {
    return request.hosted().find(Fault.class, request.variable("fault"));
  }

  private static Fault rule(Request request) {
    Action action = Request.named(Action.class, request.text("action"));
    if (request.has("error") != (action == Action.FAIL)
        || request.has("ms") != (action == Action.DELAY)) {
      throw new IllegalArgumentException(
          "The action fail needs \"error\", delay needs \"ms\", and no other takes them");
    }
    if (request.has("partition") && !request.has("topic")) {
      throw new IllegalArgumentException("A partition needs its \"topic\"");
    }
    ErrorCode error =
        request.has("error")
            ? Request.named(ErrorCode.class, request.text("error"))
            : ErrorCode.NONE;
    Api[] apis =
        request.texts("apis").stream()
            .map(name -> Request.named(Api.class, name))
            .toArray(Api[]::new);
    // Before the rule begins, since one that is left unfinished fails the test.
    Stream.of("partition", "node", "skip", "times").filter(request::has).forEach(request::integer);
    FaultRule rule =
        apis.length == 0 ? faults(request).onAnyRequest() : faults(request).on(apis[0], apis);
    for (String field : request.fields().propertyStream().map(Map.Entry::getKey).toList()) {
      rule = narrow(rule, field, request);
    }
    return switch (action) {
      case FAIL -> rule.failWith(error);
      case DELAY -> rule.delay(request.millis("ms"));
      case HOLD -> rule.hold();
      case DISCONNECT -> rule.disconnect();
      case NEVER_ANSWER -> rule.neverAnswer();
      case CORRUPT_BATCH -> rule.corruptBatch();
    };
  }

  private static FaultRule narrow(FaultRule rule, String field, Request request) {
    return switch (field) {
      case "topic" ->
          request.has("partition")
              ? rule.partition(request.text(field), request.integer("partition"))
              : rule.topic(request.text(field));
      case "group" -> rule.group(request.text(field));
      case "transactionalId" -> rule.transactionalId(request.text(field));
      case "clientId" -> rule.clientId(request.text(field));
      case "node" -> rule.node(request.integer(field));
      case "skip" -> rule.skip(request.integer(field));
      case "probability" -> rule.withProbability(request.fields().path(field).asDouble());
      case "times" -> rule.times(request.integer(field));
      case "untilRemoved" -> request.flag(field) ? rule.untilRemoved() : rule;
      case "afterDoingTheWork" -> request.flag(field) ? rule.afterDoingTheWork() : rule;
      default -> rule;
    };
  }
}
