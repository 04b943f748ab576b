package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The comparison must find what differs, and only that. */
class ComparisonTest {
  private static final Comparison COMPARISON = Comparison.on(Brokers.class);

  @Test
  void namesThePathOfAFieldThatDiffers() {
    assertThat(
            differences(
                wire -> {
                  MetadataResponseData response = wire.quietly(MetadataWireTest.byName());
                  response.brokers().find(0).setRack(wire.isReal() ? "a" : "b");
                  wire.compare("METADATA", response);
                }))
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
  void aPortStandsForItsNode() {
    Comparison.Script wrongAddress =
        wire -> {
          MetadataResponseData response = wire.quietly(MetadataWireTest.byName());
          int node = wire.isReal() ? 1 : 2;
          wire.compare("leader", Map.of("port", response.brokers().find(node).port()));
        };
    assertThat(
            Comparison.on(Brokers.ThreeNodes.class)
                .runAlone(Api.METADATA, 13, wrongAddress)
                .mismatch()
                .orElseThrow()
                .summary())
        .contains("leader.port: Kafka <port of node 1>, embedded <port of node 2>");
  }

  @ParameterizedTest
  @ValueSource(longs = {-600_000, 600_000})
  void aTimeOutsideTheRunIsNotNow(long error) {
    assertThat(
            differences(
                wire ->
                    wire.compare(
                        "stamp", System.currentTimeMillis() + (wire.isReal() ? 0 : error))))
        .containsPattern("stamp: Kafka <now>, embedded \\d{13}");
  }

  @Test
  void aScriptCannotChangeAResponseBeforeItIsCompared() {
    assertThat(
            differences(
                wire ->
                    wire.eventually(
                        MetadataWireTest.byName(wire.name(wire.isReal() ? "a" : "b"))
                            .setAllowAutoTopicCreation(false),
                        (MetadataResponseData response) ->
                            response.topics().removeIf(topic -> true))))
        .contains("METADATA.topics[0].name: Kafka \"~-a\", embedded \"~-b\"");
  }

  @Test
  void ownEntriesOfAListingAreCompared() {
    assertThat(
            differences(
                wire -> {
                  wire.createTopic("orders", wire.isReal() ? 1 : 2);
                  wire.callForOwnEntries(MetadataWireTest.byName().setTopics(null));
                }))
        .contains("METADATA.topics[0].partitions: Kafka has 1, embedded 2");
  }

  @Test
  void onlyTheListedEntriesOfAListMayBeAbsent() {
    assertThat(
            differences(
                wire ->
                    wire.compare("API_VERSIONS.apiKeys", wire.isReal() ? apis(1, 2, 64) : apis(1))))
        .contains("API_VERSIONS.apiKeys[apiKey=2]: Kafka {apiKey=2}, embedded absent")
        .doesNotContain("apiKey=64");
    assertThat(
            differences(
                wire ->
                    wire.compare("API_VERSIONS.apiKeys", wire.isReal() ? apis(1, 2) : apis(2, 1))))
        .isNotEmpty();
  }

  @Test
  void anAcceptedDifferenceThatNoLongerOccursFails() {
    List<String> shown = List.of("METADATA.controllerId");
    var differing =
        COMPARISON.run(Api.METADATA, 13, wire -> wire.compare(shown.get(0), wire.isReal() ? 1 : 0));
    var equal = COMPARISON.run(Api.METADATA, 13, wire -> wire.compare(shown.get(0), 0));

    assertThat(differing.mismatch()).isEmpty();
    AcceptedDifferences.requireOccurred(shown, differing.accepted());
    assertThatThrownBy(() -> AcceptedDifferences.requireOccurred(shown, equal.accepted()))
        .hasMessageContainingAll("no longer occur", "METADATA.controllerId");
  }

  @Test
  void anAcceptedDifferenceThatNoCaseShowsFails() {
    assertThatThrownBy(() -> AcceptedDifferences.requireShown(List.of("API_VERSIONS")))
        .hasMessageContaining("METADATA.controllerId")
        .hasMessageNotContaining("API_VERSIONS");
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

  private static List<Map<String, Integer>> apis(Integer... keys) {
    return Stream.of(keys).map(key -> Map.of("apiKey", key)).toList();
  }

  private static String differences(Comparison.Script script) {
    return COMPARISON
        .run(Api.METADATA, 13, script)
        .mismatch()
        .map(Comparison.Mismatch::summary)
        .orElse("");
  }
}
