package dev.embeddedbroker.compat.benchmark;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.RequestUtils;

/** A connection that sends bare requests, since thousands of real clients would not fit. */
final class RawClient implements AutoCloseable {
  private final Socket socket;
  private final DataInputStream input;

  RawClient(String server) throws IOException {
    String[] address = server.split(":");
    socket = new Socket(address[0], Integer.parseInt(address[1]));
    socket.setSoTimeout(60_000);
    input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  static MemoryRecords batch(int records, int size) {
    SimpleRecord[] all = new SimpleRecord[records];
    Arrays.fill(all, new SimpleRecord(System.currentTimeMillis(), new byte[size]));
    return MemoryRecords.withRecords(Compression.NONE, all);
  }

  static void requireSuccess(short errorCode) {
    if (errorCode != 0) {
      throw new IllegalStateException("The broker answered " + Errors.forCode(errorCode));
    }
  }

  void produce(int partition, MemoryRecords batch) throws IOException {
    ProduceRequestData request = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(60_000);
    request
        .topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(Contender.TOPIC)
                .setPartitionData(
                    List.of(
                        new ProduceRequestData.PartitionProduceData()
                            .setIndex(partition)
                            .setRecords(batch))));
    requireSuccess(
        call(request, 12, new ProduceResponseData())
            .responses()
            .iterator()
            .next()
            .partitionResponses()
            .get(0)
            .errorCode());
  }

  /** Asks for one batch from each of a range of partitions. */
  void sendFetch(int fromPartition, int untilPartition, long offset) throws IOException {
    FetchRequestData.FetchTopic topic = new FetchRequestData.FetchTopic().setTopic(Contender.TOPIC);
    for (int partition = fromPartition; partition < untilPartition; partition++) {
      topic
          .partitions()
          .add(
              new FetchRequestData.FetchPartition()
                  .setPartition(partition)
                  .setFetchOffset(offset)
                  .setPartitionMaxBytes(200));
    }
    send(new FetchRequestData().setMinBytes(1).setMaxWaitMs(60_000).setTopics(List.of(topic)), 12);
  }

  void receiveRecords() throws IOException {
    for (var partition : receive(12, new FetchResponseData()).responses().get(0).partitions()) {
      requireSuccess(partition.errorCode());
      if (partition.records().sizeInBytes() == 0) {
        throw new IllegalStateException("No records from partition " + partition.partitionIndex());
      }
    }
  }

  <R extends ApiMessage> R call(ApiMessage request, int version, R response) throws IOException {
    send(request, version);
    return receive(version, response);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  // Every version in use is a flexible one, so the headers are of versions 2 and 1.
  private void send(ApiMessage request, int version) throws IOException {
    RequestHeaderData header =
        new RequestHeaderData()
            .setRequestApiKey(request.apiKey())
            .setRequestApiVersion((short) version)
            .setClientId("benchmark");
    ByteBuffer body = RequestUtils.serialize(header, (short) 2, request, (short) version);
    socket
        .getOutputStream()
        .write(
            ByteBuffer.allocate(Integer.BYTES + body.remaining())
                .putInt(body.remaining())
                .put(body)
                .array());
  }

  private <R extends ApiMessage> R receive(int version, R response) throws IOException {
    ByteBufferAccessor frame =
        new ByteBufferAccessor(ByteBuffer.wrap(input.readNBytes(input.readInt())));
    new ResponseHeaderData().read(frame, (short) 1);
    response.read(frame, (short) version);
    return response;
  }
}
