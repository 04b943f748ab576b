package dev.embeddedbroker;

/**
 * An application that a test has started with {@link Broker#application}. Each of its instances has
 * addresses of its own, by which the broker knows its clients.
 */
public interface Application extends AutoCloseable {
  /**
   * Ends the running instance as a killed process ends. None of its code runs again, not even a
   * {@code finally} block or {@code close()}, and its sockets are cut. Its groups keep it, and its
   * transactions stay open, until they time out. It does nothing if no instance runs. Embedded
   * only.
   */
  void crash();

  /**
   * Starts a new instance, after it has closed the running one. After a crash, the sessions of the
   * dead instance end first, as if their time had passed. Its open transactions are kept for the
   * new instance to commit or fence, and are aborted once that has started and left them alone for
   * 3 seconds. Those count from its last request that is not a fetch, a commit, a heartbeat or a
   * look-up of offsets or metadata.
   *
   * @throws IllegalStateException if the application has been closed
   */
  void restart();

  /** Closes the running instance, and throws what that throws. Calling it again does nothing. */
  @Override
  void close();
}
