package dev.embeddedbroker.standalone.internal.control;

import static dev.embeddedbroker.standalone.internal.control.Operation.TIMEOUT;
import static dev.embeddedbroker.standalone.internal.control.Operation.doing;
import static dev.embeddedbroker.standalone.internal.control.Operation.listing;
import static dev.embeddedbroker.standalone.internal.control.Operation.of;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.embeddedbroker.Flow;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import dev.embeddedbroker.internal.shared.fixture.FixtureWriter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** The calls about topics and their records. */
final class TopicOperations {
  private static final String UNCOMMITTED = "uncommitted:boolean";

  private enum Guarantee {
    AT_LEAST_ONCE,
    EXACTLY_ONCE,
    ORDER_PER_KEY
  }

  private TopicOperations() {}

  static List<Operation> all() {
    return List.of(
        of(
            "GET /topics/{topic}",
            "Describes a topic, which need not exist.",
            Answers.TopicInfo.class,
            request ->
                new Answers.TopicInfo(
                    request.topic().exists(),
                    request.topic().partitionCount(),
                    request.topic().endOffsets())),
        listing(
            "GET /topics/{topic}/records",
            "Gives the records, in the fixture format and with their offsets.",
            Answers.StoredRecord.class,
            request -> describe(request.topic().records()),
            UNCOMMITTED),
        of(
            "POST /topics/{topic}/records",
            "Stores a record, a list of them or a fixture file: all or none.",
            Answers.StoredCount.class,
            TopicOperations::send,
            Operation.RECORDS),
        listing(
            "POST /topics/{topic}/await",
            "Waits for count records that match, by default 1, and gives all that do.",
            Answers.StoredRecord.class,
            request ->
                describe(
                    request
                        .topic()
                        .awaitRecords(
                            request.has("count") ? request.integer("count") : 1,
                            matching(request),
                            request.timeout())),
            "count:integer",
            "key:string",
            "valueContains:string",
            UNCOMMITTED,
            TIMEOUT),
        doing(
            "POST /topics/{topic}/assert-never-receives",
            "Asserts that no record matches, now and at the next verify.",
            request -> request.topic().assertNeverReceives(matching(request)),
            "key:string",
            "valueContains:string",
            UNCOMMITTED),
        doing(
            "POST /topics/{topic}/add-partitions",
            "Adds partitions.",
            request -> request.topic().addPartitions(request.integer("count")),
            "count:integer!"),
        of(
            "GET /topics/{topic}/leader",
            "Gives the node that leads a partition.",
            Answers.NodeId.class,
            request ->
                new Answers.NodeId(request.topic().leader(request.integer("partition")).id()),
            "partition:integer!"),
        doing(
            "POST /topics/{topic}/move-leader",
            "Hands a partition to another node.",
            request ->
                request.topic().moveLeader(request.integer("partition"), request.integer("node")),
            "partition:integer!",
            "node:integer!"),
        doing(
            "POST /topics/{topic}/compact",
            "Compacts the topic now.",
            request -> request.topic().compact()),
        doing(
                "POST /topics/{topic}/assert-flow",
                "Waits for the topic's records to come out in others, and asserts at-least-once, exactly-once or order-per-key.",
                TopicOperations::assertFlow,
                "to:strings!",
                "guarantee:string!")
            .where("guarantee", Guarantee.class));
  }

  // One at a time, since each may take a third of the heap.
  private static synchronized Answers.StoredCount send(Request request) {
    Fixture fixture = Fixture.parse("the body", request.body());
    if (fixture.records().isEmpty()) {
      throw new IllegalArgumentException("The body holds no record");
    }
    TestHooks.of(request.broker()).load(List.of(Map.entry(request.topic().name(), fixture)));
    return new Answers.StoredCount(fixture.records().size());
  }

  private static void assertFlow(Request request) {
    List<String> to = request.texts("to");
    if (to.isEmpty()) {
      throw new IllegalArgumentException("The field \"to\" must name a topic");
    }
    Flow flow =
        request.broker().flow(request.variable("topic"), to.get(0), to.toArray(String[]::new));
    switch (Request.named(Guarantee.class, request.text("guarantee"))) {
      case AT_LEAST_ONCE -> flow.assertAtLeastOnce();
      case EXACTLY_ONCE -> flow.assertExactlyOnce();
      default -> flow.assertOrderPerKey();
    }
  }

  private static Predicate<StoredRecord> matching(Request request) {
    return record ->
        (!request.has("key") || request.text("key").equals(record.keyAsString()))
            && (!request.has("valueContains")
                || Objects.toString(record.valueAsString(), "")
                    .contains(request.text("valueContains")));
  }

  private static List<Answers.StoredRecord> describe(List<StoredRecord> records) {
    return records.stream()
        .map(record -> new Answers.StoredRecord(new RawValue(FixtureWriter.line(record, true))))
        .toList();
  }
}
