package dev.embeddedbroker.junit.internal.worker;

import java.io.IOException;
import java.io.Serializable;

/** A throwable on its way between JVMs. One that does not survive that arrives as a copy. */
public final class Thrown implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_CAUSES = 20;

  private final byte[] original;
  private final Throwable copy;

  public Thrown(Throwable thrown) {
    byte[] bytes;
    try {
      bytes = Channel.bytesOf(thrown);
    } catch (IOException notSerializable) {
      bytes = new byte[0];
    }
    original = bytes;
    copy = copyOf(thrown, MOST_CAUSES);
  }

  public Throwable get() {
    try {
      return (Throwable) Channel.objectOf(original);
    } catch (IOException | ClassNotFoundException | RuntimeException onlyTheWorkerHasIt) {
      return copy;
    }
  }

  private static Throwable copyOf(Throwable thrown, int causes) {
    Throwable cause =
        thrown.getCause() == null || causes == 0 ? null : copyOf(thrown.getCause(), causes - 1);
    Throwable copy =
        thrown instanceof AssertionError
            ? new AssertionError(thrown.toString(), cause)
            : new RuntimeException(thrown.toString(), cause);
    copy.setStackTrace(thrown.getStackTrace());
    for (Throwable suppressed : causes == 0 ? new Throwable[0] : thrown.getSuppressed()) {
      copy.addSuppressed(copyOf(suppressed, Math.min(1, causes - 1)));
    }
    return copy;
  }
}
