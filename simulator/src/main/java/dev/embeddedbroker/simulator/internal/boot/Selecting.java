package dev.embeddedbroker.simulator.internal.boot;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Threads that wait for sockets: in a selector, or in a blocking read or accept. */
public final class Selecting {
  // Nothing portable ends a poll of one socket, so the thread looks up this often.
  private static final long POLL_SLICE_MILLIS = 2;
  private static final long UNTIMED_POLL_SLICE_MILLIS = 50;

  private Selecting() {}

  public static void selectBegins(long millis) {
    Stops.point();
    Member me = Members.carrier();
    if (me != null) {
      me.selectMillis = millis;
    }
  }

  /** The selector has taken up its changes, and is about to ask the system. */
  public static void blocks(Selector selector, boolean blocking) {
    Member me = blocking ? Members.carrier() : null;
    if (me != null) {
      long deadline = me.selectMillis < 0 ? Clock.NEVER : Clock.afterMillis(me.selectMillis);
      synchronized (Members.LOCK) {
        Members.block(me, Member.State.SELECTING, deadline, selector);
      }
    }
  }

  /** The system has answered, and the selector has yet to clear its wake-up. */
  public static void unblocks(boolean blocking) {
    Member me = blocking ? Members.carrier() : null;
    if (me != null) {
      Members.resumed(me);
    }
  }

  /** In place of {@code Net.poll}. A negative time is for ever. */
  public static int poll(FileDescriptor socket, int events, long millis) throws IOException {
    Member me = Members.carrier();
    if (me == null || millis == 0) {
      return Jdk.poll(socket, events, millis);
    }
    Stops.point();
    long deadline = millis < 0 ? Clock.NEVER : Clock.afterMillis(millis);
    synchronized (Members.LOCK) {
      me.socketEvents = events;
      Members.block(me, Member.State.POLLING, deadline, socket);
    }
    int ready = 0;
    try {
      long slice =
          millis < 0 && me.instance == null ? UNTIMED_POLL_SLICE_MILLIS : POLL_SLICE_MILLIS;
      while (ready == 0 && me.state != Member.State.RUNNING && Clock.nanoTime() < deadline) {
        ready = Jdk.poll(socket, events, slice);
      }
    } finally {
      Members.resumed(me);
    }
    Stops.point();
    return ready;
  }

  /** In place of {@code Poller.poll}, by which a virtual thread waits for a socket. */
  public static void pollVirtually(int socket, int events, long nanos, BooleanSupplier open)
      throws IOException {
    watch(Sockets.readLastOr(socket), events);
    try {
      Jdk.pollVirtually(socket, events, nanos, open);
    } finally {
      watch(null, 0);
    }
  }

  public static void selectVirtually(int selector, long nanos) throws IOException {
    watch(Jdk.descriptor(selector), Jdk.READABLE);
    try {
      Jdk.selectVirtually(selector, nanos);
    } finally {
      watch(null, 0);
    }
  }

  public static boolean isUnused(Selector selector) {
    synchronized (Members.LOCK) {
      for (Member member : Members.ALL) {
        if (member.blocker == selector) {
          return false;
        }
      }
    }
    return true;
  }

  /** Under the lock: whether no socket or wake-up is about to end the member's wait. */
  static boolean isQuiet(Member member) {
    if (member.state == Member.State.RUNNING && !member.virtual) {
      return true;
    }
    try {
      if (member.state == Member.State.SELECTING && member.blocker instanceof Selector selector) {
        return isQuiet(selector);
      }
      if ((member.virtual || member.state == Member.State.POLLING)
          && member.blocker instanceof FileDescriptor socket) {
        return Sockets.isQuiet(socket, member.socketEvents, true);
      }
      return true;
    } catch (IOException | IllegalStateException closedMeanwhile) {
      return false;
    }
  }

  /** Loads what a look at a selector needs, which must not happen under our lock. */
  static void warmUp() {
    try (Selector selector = Selector.open();
        ServerSocketChannel channel = ServerSocketChannel.open()) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      isQuiet(selector);
      selector.wakeup();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isQuiet(Selector selector) throws IOException {
    if (Safeguard.WAKE_UPS.holds() && Jdk.isWakingUp(selector)) {
      return false;
    }
    for (SelectionKey key : selector.keys()) {
      int wanted = key.isValid() ? key.interestOps() : 0;
      int events =
          ((wanted & (SelectionKey.OP_READ | SelectionKey.OP_ACCEPT)) == 0 ? 0 : Jdk.READABLE)
              | ((wanted & SelectionKey.OP_WRITE) == 0 ? 0 : Jdk.WRITABLE);
      if ((wanted & SelectionKey.OP_CONNECT) != 0 && key.channel() instanceof SocketChannel) {
        return false;
      }
      if (events != 0 && !Sockets.isQuiet(Jdk.descriptor(key), events, false)) {
        return false;
      }
    }
    return true;
  }

  private static void watch(@Nullable FileDescriptor socket, int events) {
    Member me = Members.current();
    if (me != null) {
      synchronized (Members.LOCK) {
        me.blocker = socket;
        me.socketEvents = events;
      }
    }
  }
}
