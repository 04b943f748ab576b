package dev.embeddedbroker.compat.wire;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Turns messages and record batches into trees of maps, lists and scalars. */
final class Trees {
  private static final int LONGEST_SHOWN = 200;

  private final int version;
  private final boolean decodeRecords;

  private Trees(int version, boolean decodeRecords) {
    this.version = version;
    this.decodeRecords = decodeRecords;
  }

  static Object of(Object value, int version) {
    return new Trees(version, true).tree(value);
  }

  /** The records of a request are not decoded, since they may be broken on purpose. */
  static Object ofRequest(ApiMessage request, int version) {
    return new Trees(version, false).tree(request);
  }

  private Object tree(Object value) {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (value instanceof Message message) {
      Messages.fields(message, version)
          .forEach(field -> fields.put(field.getName(), tree(Messages.read(field, message))));
      message
          .unknownTaggedFields()
          .forEach(tagged -> fields.put("tag" + tagged.tag(), tree(tagged.data())));
      return fields;
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> fields.put(key.toString(), tree(item)));
      return fields;
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(this::tree).toList();
    } else if (value instanceof MemoryRecords records) {
      return decodeRecords ? records(records) : records.sizeInBytes() + " bytes";
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return text(bytes);
    }
    return value instanceof byte[] bytes ? text(bytes) : value;
  }

  private Object records(MemoryRecords records) {
    List<Object> batches = new ArrayList<>();
    records.batches().forEach(batch -> batches.add(batch(batch)));
    return new TreeMap<>(
        Map.of("batches", batches, "partialBytes", records.sizeInBytes() - records.validBytes()));
  }

  private Object batch(RecordBatch batch) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("baseOffset", batch.baseOffset());
    fields.put("lastOffset", batch.lastOffset());
    fields.put("magic", batch.magic());
    fields.put("validCrc", batch.isValid());
    fields.put("leaderEpoch", batch.partitionLeaderEpoch());
    fields.put("compression", batch.compressionType());
    fields.put("timestampType", batch.timestampType());
    fields.put("maxTimestamp", batch.maxTimestamp());
    fields.put("deleteHorizon", batch.deleteHorizonMs().orElse(-1));
    fields.put("producerId", batch.producerId());
    fields.put("producerEpoch", batch.producerEpoch());
    fields.put("baseSequence", batch.baseSequence());
    fields.put("transactional", batch.isTransactional());
    fields.put("control", batch.isControlBatch());
    List<Object> records = new ArrayList<>();
    for (var record : batch) {
      Map<String, Object> one = new LinkedHashMap<>();
      one.put("offset", record.offset());
      one.put("timestamp", record.timestamp());
      one.put("key", tree(record.key()));
      one.put("value", tree(record.value()));
      one.put("headers", Stream.of(record.headers()).map(this::header).toList());
      records.add(one);
    }
    fields.put("records", records);
    return fields;
  }

  private Object header(Header header) {
    return Arrays.asList(header.key(), tree(header.value()));
  }

  private static String text(byte[] bytes) {
    if (bytes.length > LONGEST_SHOWN) {
      java.util.zip.CRC32 crc = new java.util.zip.CRC32();
      crc.update(bytes);
      return bytes.length + " bytes with CRC " + Long.toHexString(crc.getValue());
    }
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    return text.chars().allMatch(c -> c >= ' ' && c <= '~')
        ? text
        : "0x" + HexFormat.of().formatHex(bytes);
  }
}
