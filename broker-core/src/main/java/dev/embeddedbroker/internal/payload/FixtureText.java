package dev.embeddedbroker.internal.payload;

import java.io.IOException;
import java.io.Reader;

/**
 * A fixture as it streams to the parser. It remembers the text of the present record, and refuses
 * what the heap could not hold.
 */
final class FixtureText extends Reader {
  // On its way to a batch, a record is held as characters and as bytes several times over.
  private static final long MOST_CHARS_OF_A_RECORD = Runtime.getRuntime().maxMemory() / 24;
  // The broker stores a copy, which may take another quarter of the heap.
  private static final long MOST_BYTES_OF_ALL = Runtime.getRuntime().maxMemory() / 3;
  private static final int BYTES_OF_OBJECTS = 128;
  private static final int CHARS_WORTH_FORGETTING = 8192;

  private final Reader source;
  private final StringBuilder kept = new StringBuilder();
  private long keptFrom;
  private long heldBytes;

  FixtureText(Reader source) {
    this.source = source;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (kept.length() > MOST_CHARS_OF_A_RECORD) {
      throw new IllegalArgumentException(
          "the record is over "
              + (MOST_CHARS_OF_A_RECORD >> 20)
              + " MB, which is all that this JVM's heap has room for. Raise -Xmx");
    }
    int count = source.read(buffer, offset, length);
    kept.append(buffer, offset, Math.max(count, 0));
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  String between(long from, long to) {
    return kept.substring((int) (from - keptFrom), (int) (to - keptFrom));
  }

  void forgetBefore(long offset) {
    if (offset - keptFrom > CHARS_WORTH_FORGETTING) {
      kept.delete(0, (int) (offset - keptFrom));
      keptFrom = offset;
    }
  }

  /** Counts a record or a header that will be held until the whole fixture is stored. */
  void hold(long bytes) {
    heldBytes += bytes + BYTES_OF_OBJECTS;
    if (heldBytes > MOST_BYTES_OF_ALL) {
      throw new IllegalArgumentException(
          "the records so far take "
              + (MOST_BYTES_OF_ALL >> 20)
              + " MB of memory, which is a third of this JVM's heap. Raise -Xmx, or load fewer");
    }
  }
}
