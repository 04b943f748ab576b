package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

/** The comparison must find what differs, and only that. */
class ComparisonTest {
  private static final Comparison COMPARISON = Comparison.on(Brokers.class);

  @Test
  void namesThePathOfAFieldThatDiffers() {
    assertThat(
            differences(
                wire ->
                    wire.call(
                        MetadataWireTest.byName(),
                        (MetadataResponseData response) ->
                            response.brokers().find(0).setRack(wire.isReal() ? "a" : "b"))))
        .contains("METADATA.brokers[0].rack: Kafka \"a\", embedded \"b\"");
  }

  @Test
  void idsMayDifferButMustRepeatAlike() {
    assertThat(
            differences(
                wire -> wire.compare("ids", List.of(Uuid.randomUuid(), "m-" + UUID.randomUUID()))))
        .isEmpty();
    assertThat(
            differences(
                wire -> {
                  Uuid first = Uuid.randomUuid();
                  wire.compare("ids", List.of(first, wire.isReal() ? first : Uuid.randomUuid()));
                }))
        .contains("ids[1]: Kafka <id 1>, embedded <id 2>");
  }

  @Test
  void orderCountsUnlessKafkaLeavesItOpen() {
    assertThat(
            differences(
                wire -> wire.compare("list", wire.isReal() ? List.of(1, 2) : List.of(2, 1))))
        .isNotEmpty();
    assertThat(
            differences(
                wire ->
                    wire.compare("METADATA.topics", wire.isReal() ? List.of(1, 2) : List.of(2, 1))))
        .isEmpty();
  }

  @Test
  void looksInsideRecordBatches() {
    assertThat(
            differences(
                wire ->
                    wire.compare(
                        "log",
                        MemoryRecords.withRecords(
                            Compression.gzip().build(),
                            new SimpleRecord(
                                Wire.BASE_TIME + (wire.isReal() ? 0 : 1), new byte[1])))))
        .contains("log.batches[0].records[0].timestamp");
  }

  @Test
  void reportsAMissingStep() {
    assertThat(
            differences(
                wire -> {
                  if (wire.isReal()) {
                    wire.compare("only here", 1);
                  }
                }))
        .contains("Kafka has 1 steps, embedded 0");
  }

  @Test
  void reportsAScriptThatFailsOnBothSides() {
    assertThat(differences(wire -> wire.link().send(MetadataWireTest.byName()).expectClosed()))
        .contains("failed on Kafka", "failed on the embedded broker");
  }

  private static String differences(Comparison.Script script) {
    return COMPARISON.run(Api.METADATA, 13, script).map(Comparison.Mismatch::summary).orElse("");
  }
}
