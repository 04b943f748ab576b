package dev.embeddedbroker.internal.protocol;

import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.Uuid;

/** Random ids. They guard nothing, so they skip {@code SecureRandom} and its slow start. */
public final class Ids {
  private static final ThreadLocal<SplittableRandom> OF_THIS_BROKER = new ThreadLocal<>();

  private Ids() {}

  /** Fixes the ids that the calling thread makes, which is that of one broker. */
  public static void seed(long seed) {
    OF_THIS_BROKER.set(new SplittableRandom(seed));
  }

  public static Uuid randomUuid() {
    while (true) {
      UUID random = randomJavaUuid();
      Uuid id = new Uuid(random.getMostSignificantBits(), random.getLeastSignificantBits());
      // Command-line tools would read a leading dash as a flag.
      if (!id.toString().startsWith("-")) {
        return id;
      }
    }
  }

  public static UUID randomJavaUuid() {
    RandomGenerator random =
        Objects.requireNonNullElse(OF_THIS_BROKER.get(), ThreadLocalRandom.current());
    return new UUID(
        random.nextLong() & ~0xF000L | 0x4000L, random.nextLong() >>> 2 | Long.MIN_VALUE);
  }
}
