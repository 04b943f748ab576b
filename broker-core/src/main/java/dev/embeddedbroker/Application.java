package dev.embeddedbroker;

/**
 * An application that a test has started with {@link Broker#application}. Each of its instances has
 * addresses of its own, by which the broker knows its clients.
 */
public interface Application extends AutoCloseable {
  /**
   * Cuts the running instance off at once: nothing that it sends has any effect, and it gets no
   * answer. It is closed in the background, since threads cannot be killed. Its groups keep it, and
   * its transactions stay open, until they time out or {@link #restart()} is called. It does
   * nothing if no instance runs. Embedded only.
   */
  void crash();

  /**
   * Starts a new instance, after it has closed the running one. After a crash, the sessions and
   * transactions of the dead instance end first, as if their time had passed.
   *
   * @throws IllegalStateException if the application has been closed
   */
  void restart();

  /** Closes the running instance, and throws what that throws. Calling it again does nothing. */
  @Override
  void close();
}
