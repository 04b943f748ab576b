package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.junit.platform.commons.support.ReflectionSupport;

/** Reads and writes Kafka's generated messages, whatever their type. */
final class Messages {
  private static final Map<List<Object>, List<Field>> FIELDS = new ConcurrentHashMap<>();

  private Messages() {}

  static Api api(ApiMessage message) {
    return Stream.of(Api.values())
        .filter(api -> api.key() == message.apiKey())
        .findFirst()
        .orElse(null);
  }

  /** The whole frame. A version that Kafka does not know gets the body of the nearest one. */
  static byte[] frame(ApiMessage request, int version, int correlationId, String clientId) {
    short known =
        (short)
            Math.max(
                request.lowestSupportedVersion(),
                Math.min(version, request.highestSupportedVersion()));
    RequestHeaderData header =
        new RequestHeaderData()
            .setRequestApiKey(request.apiKey())
            .setRequestApiVersion((short) version)
            .setCorrelationId(correlationId)
            .setClientId(clientId);
    short headerVersion = ApiMessageType.fromApiKey(request.apiKey()).requestHeaderVersion(known);
    Message body = request.duplicate();
    dropFieldsOutside(body, known);
    ByteBuffer head = MessageUtil.toByteBufferAccessor(header, headerVersion).buffer();
    ByteBuffer rest = MessageUtil.toByteBufferAccessor(body, known).buffer();
    int size = head.remaining() + rest.remaining();
    return ByteBuffer.allocate(Integer.BYTES + size).putInt(size).put(head).put(rest).array();
  }

  /** The fields that a message has on the wire at a version. */
  static List<Field> fields(Message message, int version) {
    return FIELDS.computeIfAbsent(
        List.of(message.getClass(), version),
        key -> {
          Schema[] schemas =
              (Schema[])
                  Stream.of(message.getClass().getFields())
                      .filter(field -> field.getName().equals("SCHEMAS"))
                      .map(field -> read(field, null))
                      .findFirst()
                      .orElseThrow();
          int known =
              Math.max(message.lowestSupportedVersion(), Math.min(version, schemas.length - 1));
          Set<String> names = new HashSet<>();
          for (BoundField field : schemas[known].fields()) {
            if (field.def.type instanceof TaggedFields tagged) {
              tagged.fields().values().forEach(inner -> names.add(inner.name.replace("_", "")));
            }
            names.add(field.def.name.replace("_", ""));
          }
          return allFields(message).stream()
              .filter(field -> names.contains(field.getName().toLowerCase(Locale.ROOT)))
              .toList();
        });
  }

  static Object read(Field field, Object owner) {
    return ReflectionSupport.tryToReadFieldValue(field, owner)
        .getOrThrow(IllegalStateException::new);
  }

  // The codec throws on a field that the version lacks. Dropping it lets one script serve them all.
  private static void dropFieldsOutside(Object value, int version) {
    if (value instanceof Collection<?> items) {
      items.forEach(item -> dropFieldsOutside(item, version));
    } else if (value instanceof Message message) {
      List<Field> kept = fields(message, version);
      Message defaults = ReflectionSupport.newInstance(message.getClass());
      for (Field field : allFields(message)) {
        if (kept.contains(field)) {
          dropFieldsOutside(read(field, message), version);
        } else {
          try {
            field.set(message, field.get(defaults));
          } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
          }
        }
      }
    }
  }

  private static List<Field> allFields(Message message) {
    return Stream.of(message.getClass().getDeclaredFields())
        .filter(
            field ->
                !Modifier.isStatic(field.getModifiers())
                    && !Modifier.isPrivate(field.getModifiers()))
        .peek(field -> field.setAccessible(true))
        .toList();
  }
}
