package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;
import org.junit.jupiter.api.Test;

class RefusedFetchTest {
  @Test
  void errorIsWhereClientsLookForItAtEveryVersion() throws Exception {
    try (Broker broker = Broker.builder().topic("t", 1).start();
        var admin = Clients.admin(broker);
        Socket socket =
            new Socket(
                InetAddress.getLoopbackAddress(),
                Integer.parseInt(broker.bootstrapServers().replaceFirst(".*:", "")))) {
      socket.setSoTimeout(60_000);
      Uuid id = admin.describeTopics(List.of("t")).allTopicNames().get().get("t").topicId();
      for (short version : ApiKeys.FETCH.allVersions()) {
        broker.faults().on(Api.FETCH).failWith(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        FetchResponseData response = fetch(socket, id, version);
        assertThat(response.errorCode()).isZero();
        assertThat(response.responses().get(0).partitions())
            .extracting(FetchResponseData.PartitionData::errorCode)
            .containsExactly(ErrorCode.NOT_LEADER_OR_FOLLOWER.code());

        if (version >= 7) {
          broker.faults().on(Api.FETCH).failWith(ErrorCode.FETCH_SESSION_ID_NOT_FOUND);
          assertThat(fetch(socket, id, version).errorCode())
              .isEqualTo(ErrorCode.FETCH_SESSION_ID_NOT_FOUND.code());
        }
      }
    }
  }

  private static FetchResponseData fetch(Socket socket, Uuid id, short version) throws IOException {
    var topic =
        new FetchRequestData.FetchTopic()
            .setTopic("t")
            .setTopicId(id)
            .setPartitions(List.of(new FetchRequestData.FetchPartition()));
    RequestHeader header = new RequestHeader(ApiKeys.FETCH, version, "test", 1);
    ByteBuffer request =
        RequestUtils.serialize(
            header.data(),
            header.headerVersion(),
            new FetchRequestData().setTopics(List.of(topic)),
            version);
    socket
        .getOutputStream()
        .write(
            ByteBuffer.allocate(Integer.BYTES + request.remaining())
                .putInt(request.remaining())
                .put(request)
                .array());
    DataInputStream input = new DataInputStream(socket.getInputStream());
    ByteBuffer response = ByteBuffer.wrap(input.readNBytes(input.readInt()));
    ResponseHeader.parse(response, ApiKeys.FETCH.responseHeaderVersion(version));
    return new FetchResponseData(new ByteBufferAccessor(response), version);
  }
}
