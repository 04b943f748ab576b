package dev.embeddedbroker.mutation;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Frames;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.CompactArrayOf;
import org.apache.kafka.common.protocol.types.Field;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;

/**
 * Writes requests from Kafka's schemas, so a new API or version needs no code here, and spoils some
 * of their fields or bytes.
 */
final class Mutants {
  private static final long[] NUMBERS = {
    0,
    1,
    2,
    3,
    4,
    -1,
    -2,
    -3,
    127,
    -128,
    1000,
    Short.MAX_VALUE,
    Short.MAX_VALUE - 1,
    Short.MIN_VALUE,
    Integer.MAX_VALUE,
    Integer.MAX_VALUE - 1,
    Integer.MIN_VALUE,
    Long.MAX_VALUE,
    Long.MAX_VALUE - 1,
    Long.MIN_VALUE
  };
  private static final double[] DOUBLES = {
    0, -1, 0.5, Double.NaN, Double.MIN_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY
  };
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          ".",
          "*",
          "0",
          "-1",
          "(",
          "((a{1000}){1000}){1000}",
          ".*",
          "a,b",
          "%s{}",
          "\0",
          "\u20ac".repeat(10_922),
          "x".repeat(249),
          "x".repeat(Short.MAX_VALUE),
          "(".repeat(10_000) + ")".repeat(10_000),
          "__consumer_offsets",
          "__transaction_state",
          "__share_group_state",
          "__cluster_metadata",
          "classic",
          "consumer",
          "share",
          "streams",
          "instance",
          World.TOPIC,
          World.COMPACTED,
          World.TRANSACTION);

  private final Random random;
  private final World world;
  private final ByteBuffer out;
  private Samples samples;
  private double rate;

  Mutants(Random random, World world, ByteBuffer scratch) {
    this.random = random;
    this.world = world;
    this.out = scratch;
  }

  byte[] sensible(Api api, int version) {
    return frame(api, version, 0);
  }

  byte[] next(Api api, int version) {
    return switch (random.nextInt(6)) {
      case 0 -> sensible(api, version);
      case 1 -> Bytes.spoil(sensible(api, version), random);
      case 2 -> frame(api, version, 0.3);
      default -> frame(api, version, 0.1);
    };
  }

  private byte[] frame(Api api, int version, double spoiledShare) {
    rate = spoiledShare;
    samples = new Samples(api, world, random);
    out.clear()
        .put(
            Frames.header(
                api.key(),
                version,
                spoils() ? pick(List.of("__admin_client", pick(TEXTS))) : "mutant"));
    struct(ApiMessageType.fromApiKey(api.key()).requestSchemas()[version], "");
    return Arrays.copyOf(out.array(), out.position());
  }

  private void struct(Schema schema, String name) {
    for (BoundField field : schema.fields()) {
      write(field.def.type, field.def.name, samples.valueOf(name, field.def.name));
    }
  }

  private void write(Type type, String name, Object wanted) {
    if (type.isNullable() && (spoils() ? random.nextBoolean() : wanted == Samples.NULL)) {
      type.write(out, null);
    } else if (type instanceof TaggedFields tagged) {
      tagged(tagged);
    } else if (type instanceof Schema schema) {
      if (type.isNullable()) {
        out.put((byte) 1);
      }
      struct(schema, name);
    } else if (type.isArray()) {
      array(type, name, wanted);
    } else {
      plain(type, wanted);
    }
  }

  private void tagged(TaggedFields tagged) {
    if (tagged.fields().isEmpty() || !spoils()) {
      out.put((byte) 0);
      return;
    }
    Map.Entry<Integer, Field> field = pick(List.copyOf(new TreeMap<>(tagged.fields()).entrySet()));
    int start = out.put((byte) 1).put(field.getKey().byteValue()).position();
    write(field.getValue().type, field.getValue().name, null);
    byte[] value = Arrays.copyOfRange(out.array(), start, out.position());
    new ByteBufferAccessor(out.position(start)).writeUnsignedVarint(value.length);
    out.put(value);
  }

  private void array(Type type, String name, Object wanted) {
    boolean roomy = out.position() < out.capacity() / 8;
    int count = spoils() && roomy ? pick(List.of(0, 2, 2, 3, 5)) : wanted == Samples.EMPTY ? 0 : 1;
    if (type instanceof CompactArrayOf) {
      out.put((byte) (count + 1));
    } else {
      out.putInt(count);
    }
    boolean duplicates = random.nextBoolean();
    int start = out.position();
    byte[] first = null;
    for (int i = 0; i < count; i++) {
      if (duplicates && first != null) {
        out.put(first);
      } else {
        write(type.arrayElementType().orElseThrow(), name, wanted == Samples.NULL ? null : wanted);
        first = Arrays.copyOfRange(out.array(), start, out.position());
      }
    }
  }

  private void plain(Type type, Object wanted) {
    String kind = type.toString().replace("COMPACT_", "").replace("NULLABLE_", "");
    boolean spoiled = spoils();
    long number =
        spoiled
            ? NUMBERS[random.nextInt(NUMBERS.length)]
            : wanted instanceof Number given ? given.longValue() : 0;
    switch (kind) {
      case "BOOLEAN" -> out.put((byte) (random.nextInt(4) == 0 ? 1 : 0));
      case "INT8" -> out.put((byte) number);
      case "INT16", "UINT16" -> out.putShort((short) number);
      case "INT32", "UINT32" -> out.putInt((int) number);
      case "INT64" -> out.putLong(number);
      case "FLOAT64" ->
          out.putDouble(spoiled ? DOUBLES[random.nextInt(DOUBLES.length)] : (double) number);
      case "UUID" ->
          type.write(
              out,
              spoiled
                  ? pick(List.of(Uuid.ZERO_UUID, Uuid.ONE_UUID, samples.topicId))
                  : wanted instanceof Uuid ? wanted : samples.topicId);
      case "STRING" ->
          text(
              type, spoiled ? pick(TEXTS) : wanted instanceof String given ? given : samples.topic);
      case "BYTES" -> {
        byte[] bytes = wanted instanceof byte[] given ? given : new byte[32];
        bytes(type, spoiled ? Bytes.spoil(bytes, random) : bytes);
      }
      case "RECORDS" -> bytes(type, Bytes.batch(world, random, rate > 0));
      default -> throw new AssertionError("No sample for the type " + type);
    }
  }

  private void text(Type type, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    // Each byte that is not UTF-8 is read as a character that takes three to write back.
    if (bytes.length > 1000 && random.nextInt(4) == 0) {
      Arrays.fill(bytes, (byte) 0xff);
    }
    if (type.toString().startsWith("COMPACT")) {
      bytes(type, bytes);
    } else {
      out.putShort((short) bytes.length).put(bytes);
    }
  }

  private void bytes(Type type, byte[] bytes) {
    if (type.toString().startsWith("COMPACT")) {
      new ByteBufferAccessor(out).writeUnsignedVarint(bytes.length + 1);
    } else {
      out.putInt(bytes.length);
    }
    out.put(bytes);
  }

  private boolean spoils() {
    return random.nextDouble() < rate;
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
