package dev.embeddedbroker;

import java.nio.ByteBuffer;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.MessageUtil;

/** Requests and responses as bytes, without the length that precedes them on a socket. */
public final class Frames {
  private Frames() {}

  public static byte[] header(short apiKey, int version, String clientId) {
    RequestHeaderData header =
        new RequestHeaderData()
            .setRequestApiKey(apiKey)
            .setRequestApiVersion((short) version)
            .setClientId(clientId);
    return bytesOf(header, ApiMessageType.fromApiKey(apiKey).requestHeaderVersion((short) version));
  }

  public static byte[] request(ApiMessage request, int version) {
    return request(request, version, "test");
  }

  public static byte[] request(ApiMessage request, int version, String clientId) {
    byte[] header = header(request.apiKey(), version, clientId);
    byte[] body = bytesOf(request, version);
    return ByteBuffer.allocate(header.length + body.length).put(header).put(body).array();
  }

  @SuppressWarnings("unchecked")
  public static <R extends ApiMessage> R response(byte[] frame, short apiKey, int version) {
    ApiMessageType type = ApiMessageType.fromApiKey(apiKey);
    ByteBufferAccessor input = new ByteBufferAccessor(ByteBuffer.wrap(frame));
    new ResponseHeaderData().read(input, type.responseHeaderVersion((short) version));
    ApiMessage response = type.newResponse();
    response.read(input, (short) version);
    return (R) response;
  }

  public static byte[] bytesOf(Message message, int version) {
    return MessageUtil.byteBufferToArray(
        MessageUtil.toByteBufferAccessor(message, (short) version).buffer());
  }
}
