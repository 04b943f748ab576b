package dev.embeddedbroker.compat.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.embeddedbroker.Api;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;

/** The order of requests on a connection, and frames that are not requests. */
class ConnectionWireTest {
  private static final int MAX_FRAME = 100 * 1024 * 1024;

  @WireCase(value = Api.FETCH, from = 18, on = Brokers.KafkaDefaults.class)
  void requestsWaitBehindAParkedFetch(Wire wire) {
    TestTopic watched = wire.createTopic("watched", 1);
    TestTopic other = wire.createTopic("other", 1);
    Link link = wire.connect();
    Link.Pending fetch =
        link.send(Requests.fetch(watched, 0, 0).setMinBytes(1).setMaxWaitMs(120_000));
    Link.Pending produce = link.send(Requests.produce(other, 0, "behind"));
    fetch.expectParked();
    wire.call(Requests.listOffsets(other, 0, -1));
    wire.call(Requests.produce(watched, 0, "wakes"));
    fetch.get();
    produce.get();
  }

  @WireCase(Api.PRODUCE)
  void acksZeroGetsNoReplyAndAFailureCloses(Wire wire) {
    TestTopic topic = wire.createTopic("t", 1);
    wire.link().sendExpectingNoReply(Requests.produce(topic, 0, "a").setAcks((short) 0));
    wire.eventually(
        Requests.listOffsets(topic, 0, -1),
        (ListOffsetsResponseData end) -> end.topics().get(0).partitions().get(0).offset() == 1);
    wire.link().send(Requests.produce(topic, 7, "b").setAcks((short) 0)).expectClosed();
  }

  @WireCase(value = Api.PRODUCE, from = 0, to = 2)
  void oldProduceIsAdvertisedButRefused(Wire wire) {
    wire.link()
        .send(Requests.produce(new TestTopic(wire.name("t"), Uuid.ZERO_UUID), 0, "a"))
        .expectClosed();
  }

  @WireCase(value = Api.METADATA, from = 13)
  void badFramesCloseOnlyTheirConnection(Wire wire) {
    TestTopic topic = wire.createTopic("t", 1);
    wire.call(Requests.produce(topic, 0, "before"));
    List<byte[]> frames =
        List.of(
            hex("ffffffff"),
            hex("00000000"),
            ByteBuffer.allocate(4).putInt(MAX_FRAME + 1).array(),
            "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8),
            hex("1603010200010001fc0303"), // The start of a TLS hello
            hex("00000001 00"),
            hex("00000004 0003 0001"), // Headers that are cut short
            hex("0000000a 03e7 0000 00000001 ffff"), // API 999
            hex("0000000a ffff 0000 00000001 ffff"), // API -1
            hex("0000000a 0004 0000 00000001 ffff"), // LeaderAndIsr, which is gone
            hex("0000000b 003f 0000 00000001 ffff 00"), // BrokerHeartbeat, which is for controllers
            hex("0000000a 0003 0001 00000001 7fff"), // A client id longer than its frame
            hex("0000000a 0003 0001 00000001 ffff"), // No body
            hex("0000000e 0003 0001 00000001 ffff 7fffffff"), // An array longer than its frame
            hex("00000010 0003 0001 00000001 ffff 00000001 7fff"), // A string longer than its frame
            hex("00000010 0003 0001 00000001 ffff 00000001 ffff"), // A null that is not allowed
            hex("00000011 0003 0009 00000001 ffff 00 ffffffffffff"), // A varint with no end
            hex("0000000b 0012 0003 00000001 ffff 00")); // ApiVersions with no body
    for (byte[] frame : frames) {
      Link link = wire.connect();
      link.write(frame);
      wire.compare(
          "0x" + HexFormat.of().formatHex(frame), link.readFrame() == null ? "closed" : "answered");
    }
    wire.connect().send(MetadataWireTest.byName(), 14).expectClosed();
    wire.connect().send(MetadataWireTest.byName(), -1).expectClosed();
    wire.connect().send(Requests.fetch(topic, 0, 0), 3).expectClosed();
    wire.call(MetadataWireTest.byName(topic.name()));
    wire.call(Requests.fetch(topic, 0, 0));
  }

  @WireCase(value = Api.METADATA, from = 13)
  void requestsBeforeABadFrameAreAnswered(Wire wire) {
    Link.Pending good = wire.link().send(MetadataWireTest.byName());
    wire.link().write(hex("0000000a 03e7 0000 00000001 ffff"));
    good.get();
    wire.link().expectClosed();
  }

  @WireCase(value = Api.METADATA, from = 8, to = 9)
  void oddButValidFramesAreServed(Wire wire) {
    Link link = wire.link();
    MetadataRequestData request = MetadataWireTest.byName(wire.name("none"));
    link.send(
            request,
            wire.version(),
            frame -> {
              for (byte one : frame) {
                link.write(new byte[] {one});
              }
            })
        .get();
    link.send(
            request,
            wire.version(),
            frame ->
                link.write(
                    ByteBuffer.wrap(Arrays.copyOf(frame, frame.length + 3))
                        .putInt(frame.length - 1)
                        .array()))
        .getOrClosed();
    wire.connect().clientId(null).call(request);
    if (wire.version() >= 9) {
      request
          .unknownTaggedFields()
          .add(new org.apache.kafka.common.protocol.types.RawTaggedField(77, new byte[] {1, 2}));
      wire.connect().call(request);
    }
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }
}
