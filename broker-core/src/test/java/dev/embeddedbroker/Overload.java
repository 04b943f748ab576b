package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * Offers brokers with default limits more than a 64 MB heap can hold, in each way that a client
 * has.
 */
final class Overload {
  private static final int MB = 1 << 20;
  private static final byte[] VALUE = new byte[100_000];

  private Overload() {}

  public static void main(String[] args) {
    manyBrokersFilledWithRecords();
    survives(Overload::consumersThatNeverRead);
    survives(Overload::declaredLengths);
    survives(Overload::unfinishedRequests);
    survives(Overload::requestsBehindParkedOnes);
    survives(Overload::largeRequestsBehindParkedOnes);
    survives(Overload::tinyFields);
    survives(Overload::repeatedQuestions);
    survives(Overload::compressionBomb);
    survives(Overload::endlessMembers);
  }

  private static void survives(java.util.function.BiConsumer<Broker, List<RawClient>> overload) {
    List<RawClient> clients = new ArrayList<>();
    try (Broker broker = Broker.builder().topic("t", 1).start();
        RawClient bystander = new RawClient(broker)) {
      overload.accept(broker, clients);
      assertThat(bystander.isServed()).isTrue();
    } finally {
      clients.forEach(RawClient::close);
    }
  }

  private static void manyBrokersFilledWithRecords() {
    List<Broker> brokers =
        Stream.generate(() -> Broker.builder().topic("t", 1).start()).limit(6).toList();
    assertThat(brokers.stream().map(Overload::fill).toList())
        .anyMatch(message -> message.contains("embedded.max.stored.bytes"))
        .anyMatch(message -> message.contains("embedded.max.heap.percent"));
    brokers.forEach(Broker::close);
  }

  /** Returns the message of the first refusal. */
  private static String fill(Broker broker) {
    try (RawClient client = new RawClient(broker)) {
      for (long acknowledged = 0; ; acknowledged++) {
        ProduceResponseData response =
            client.call(Requests.produce("t", 0, VALUE), Requests.PRODUCE);
        if (Requests.resultOf(response).errorCode() != 0) {
          FetchResponseData fetched = client.call(Requests.fetch("t", 0, 0, 1), Requests.FETCH);
          assertThat(Requests.resultOf(fetched).logStartOffset()).isZero();
          assertThat(Requests.resultOf(fetched).highWatermark()).isEqualTo(acknowledged);
          return Requests.resultOf(response).errorMessage();
        }
      }
    }
  }

  private static void consumersThatNeverRead(Broker broker, List<RawClient> clients) {
    fill(broker);
    for (int i = 0; i < 30; i++) {
      RawClient client = connect(broker, clients);
      IntStream.range(0, 20)
          .forEach(n -> client.send(Requests.fetch("t", 0, 0, 50 * MB), Requests.FETCH));
    }
    FetchResponseData fetched =
        connect(broker, clients).call(Requests.fetch("t", 0, 0, MB), Requests.FETCH);
    assertThat(Requests.resultOf(fetched).records().sizeInBytes()).isGreaterThan(VALUE.length);
  }

  private static void declaredLengths(Broker broker, List<RawClient> clients) {
    for (int i = 0; i < 100; i++) {
      connect(broker, clients).write(ByteBuffer.allocate(5).putInt(7 * MB).array());
    }
  }

  private static void unfinishedRequests(Broker broker, List<RawClient> clients) {
    flood(broker, clients, ByteBuffer.allocate(3 * MB).putInt(3 * MB).array());
  }

  private static void requestsBehindParkedOnes(Broker broker, List<RawClient> clients) {
    byte[] fetch =
        RawClient.withLength(
            Frames.request(
                Requests.endlessFetch("t").setRackId("r".repeat(10_000)), Requests.FETCH));
    ByteBuffer fetches = ByteBuffer.allocate(300 * fetch.length);
    IntStream.range(0, 300).forEach(i -> fetches.put(fetch));
    flood(broker, clients, fetches.array());
  }

  private static void largeRequestsBehindParkedOnes(Broker broker, List<RawClient> clients) {
    // A fetch does not give way to a frame that cannot be decoded.
    byte[] fetch = RawClient.withLength(Frames.request(Requests.endlessFetch("t"), Requests.FETCH));
    flood(
        broker,
        clients,
        ByteBuffer.allocate(fetch.length + Integer.BYTES + 3 * MB)
            .put(fetch)
            .putInt(3 * MB)
            .array());
  }

  // A write blocks once the broker stops reading, so each has a thread, and the broker is given
  // many turns.
  private static void flood(Broker broker, List<RawClient> clients, byte[] bytes) {
    for (int i = 0; i < 40; i++) {
      RawClient client = connect(broker, clients);
      new Thread(() -> client.write(bytes)).start();
    }
    RawClient prober = connect(broker, clients);
    assertThat(IntStream.range(0, 500).allMatch(i -> prober.isServed())).isTrue();
  }

  private static void tinyFields(Broker broker, List<RawClient> clients) {
    RawClient client = connect(broker, clients);
    client.send(new DescribeGroupsRequestData().setGroups(Collections.nCopies(900_000, "")), 5);
    assertThat(client.receive()).isNull();
  }

  private static void repeatedQuestions(Broker broker, List<RawClient> clients) {
    var node =
        new DescribeConfigsRequestData.DescribeConfigsResource()
            .setResourceType((byte) 4)
            .setResourceName("0")
            .setConfigurationKeys(null);
    RawClient client = connect(broker, clients);
    client.send(new DescribeConfigsRequestData().setResources(Collections.nCopies(5_000, node)), 4);
    client.finish();
  }

  private static void compressionBomb(Broker broker, List<RawClient> clients) {
    SimpleRecord zeros = new SimpleRecord(1, new byte[MB]);
    SimpleRecord headers =
        new SimpleRecord(
            1,
            (byte[]) null,
            null,
            Collections.nCopies(500_000, new RecordHeader("", null)).toArray(Header[]::new));
    for (List<SimpleRecord> records : List.of(Collections.nCopies(10, zeros), List.of(headers))) {
      MemoryRecords bomb =
          MemoryRecords.withRecords(
              Compression.gzip().build(), records.toArray(SimpleRecord[]::new));
      ProduceResponseData response =
          connect(broker, clients).call(Requests.produce("t", 0, bomb), Requests.PRODUCE);
      assertThat(Requests.resultOf(response).errorCode())
          .isEqualTo(ErrorCode.POLICY_VIOLATION.code());
    }
  }

  private static void endlessMembers(Broker broker, List<RawClient> clients) {
    RawClient client = connect(broker, clients);
    JoinGroupResponseData response;
    int groups = 0;
    do {
      response = client.call(Requests.join("group-" + groups++, "", VALUE), 3);
    } while (response.errorCode() == 0);
    assertThat(response.errorCode()).isEqualTo(ErrorCode.POLICY_VIOLATION.code());
  }

  private static RawClient connect(Broker broker, List<RawClient> clients) {
    RawClient client = new RawClient(broker);
    clients.add(client);
    return client;
  }
}
