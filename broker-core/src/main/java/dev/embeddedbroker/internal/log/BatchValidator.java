package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.config.Limits;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MutableRecordBatch;

/** Checks a client's batch once, in Kafka's order, and gives it the form in which it is stored. */
public final class BatchValidator {
  private BatchValidator() {}

  public static boolean usesLogAppendTime(Settings topic) {
    return topic.getString("message.timestamp.type").equals("LogAppendTime");
  }

  /**
   * Returns the bytes to store, or throws a Refusal, {@link RejectedRecords} or {@link
   * MissingCodec}.
   */
  public static byte[] admit(
      ClientBatch sent, PartitionId partition, Settings topic, BrokerTime time, Limits limits) {
    Batch batch = sent.unchecked();
    MutableRecordBatch decoded = batch.decoded();
    int maxBytes = topic.getInt("max.message.bytes");
    checkHeader(batch, decoded, maxBytes);

    RecordRules rules = new RecordRules(partition, topic, decoded.timestampType(), time);
    UntrustedRecords.scan(batch, topic.getInt("max.decompressed.message.bytes"), limits, rules);
    rules.requireAllAccepted();

    CompressionType codec = targetCodec(topic, decoded.compressionType());
    if (codec != decoded.compressionType()) {
      batch = recompress(batch, codec, topic, maxBytes);
    } else if (decoded.isCompressed() && !rules.offsetsAreConsecutive()) {
      // Kafka renumbers records only while it changes their codec, and fails otherwise.
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    if (usesLogAppendTime(topic)) {
      batch.decoded().setMaxTimestamp(TimestampType.LOG_APPEND_TIME, time.now());
    } else {
      batch.decoded().setMaxTimestamp(TimestampType.CREATE_TIME, rules.maxTimestamp());
    }
    if (batch.size() > topic.getInt("segment.bytes")) {
      throw new Refusal(ErrorCode.RECORD_LIST_TOO_LARGE);
    }
    return batch.bytes();
  }

  private static void checkHeader(Batch batch, MutableRecordBatch decoded, int maxBytes) {
    if (batch.baseOffset() != 0) {
      throw new Refusal(ErrorCode.INVALID_RECORD);
    }
    if (batch.size() > maxBytes) {
      throw new Refusal(ErrorCode.MESSAGE_TOO_LARGE);
    }
    if (!decoded.isValid()) {
      throw new Refusal(ErrorCode.CORRUPT_MESSAGE);
    }
    if (batch.codecId() > CompressionType.ZSTD.id) {
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    if (batch.recordCount() <= 0
        || batch.lastOffset() + 1 != batch.recordCount()
        || batch.isControl()
        || (batch.producerId() >= 0 && batch.baseSequence() < 0)) {
      throw new Refusal(ErrorCode.INVALID_RECORD);
    }
  }

  private static CompressionType targetCodec(Settings topic, CompressionType sent) {
    String name = topic.getString("compression.type");
    return switch (name) {
      case "producer" -> sent;
      case "uncompressed" -> CompressionType.NONE;
      default -> CompressionType.forName(name);
    };
  }

  private static Batch recompress(
      Batch batch, CompressionType codec, Settings topic, int maxBytes) {
    try {
      BatchRewriter rewriter = new BatchRewriter(batch, compression(codec, topic));
      try (rewriter) {
        batch.forEachRecord(
            record -> {
              rewriter.add(rewriter.count(), record);
              requireWithin(rewriter.sizeSoFar(), maxBytes);
            });
      }
      Batch recompressed = rewriter.result();
      requireWithin(recompressed.size(), maxBytes);
      return recompressed;
    } catch (KafkaException | LinkageError e) {
      MissingCodec.throwIfCauseOf(e, codec);
      throw e;
    }
  }

  private static void requireWithin(int size, int maxBytes) {
    if (size > maxBytes) {
      throw new Refusal(ErrorCode.MESSAGE_TOO_LARGE);
    }
  }

  private static Compression compression(CompressionType codec, Settings topic) {
    return switch (codec) {
      case GZIP -> Compression.gzip().level(topic.getInt("compression.gzip.level")).build();
      case LZ4 -> Compression.lz4().level(topic.getInt("compression.lz4.level")).build();
      case ZSTD -> Compression.zstd().level(topic.getInt("compression.zstd.level")).build();
      case SNAPPY, NONE -> Compression.of(codec).build();
    };
  }
}
