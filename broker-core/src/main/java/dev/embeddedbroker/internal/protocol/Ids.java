package dev.embeddedbroker.internal.protocol;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.Uuid;

/** Random ids. They guard nothing, so they skip {@code SecureRandom} and its slow start. */
public final class Ids {
  private Ids() {}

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
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return new UUID(
        random.nextLong() & ~0xF000L | 0x4000L, random.nextLong() >>> 2 | Long.MIN_VALUE);
  }
}
