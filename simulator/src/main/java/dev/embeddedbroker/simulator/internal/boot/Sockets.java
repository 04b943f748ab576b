package dev.embeddedbroker.simulator.internal.boot;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Follows the bytes between sockets, so that the clock does not jump while any are on their way.
 */
public final class Sockets {
  // Behind a selector, nothing says whether another process has finished its reply.
  private static final long REST_OF_REPLY_NANOS = 1_000_000_000;
  // Another process that is silent for so long waits for a lock of the frozen instance.
  private static final long LOCKED_OUT_NANOS = 250_000_000;

  private static final Map<FileDescriptor, End> ENDS = new ConcurrentHashMap<>();
  private static final Map<Integer, Direction> DIRECTIONS = new ConcurrentHashMap<>();
  // A port stays ours when it closes, since clients keep trying it.
  private static final Set<Integer> OWN_PORTS = ConcurrentHashMap.newKeySet();
  private static final ThreadLocal<FileDescriptor> USED_LAST = new ThreadLocal<>();

  private static final AtomicLong TRAFFIC = new AtomicLong();
  private static final AtomicLong OUTSIDE_WRITES = new AtomicLong();

  /** The bytes that one end of a connection inside this JVM sends to the other. */
  private static final class Direction {
    final Integer ports;
    final AtomicLong unread = new AtomicLong();
    volatile boolean closed;

    Direction(Integer ports) {
      this.ports = ports;
    }
  }

  private static final class End {
    volatile boolean blocking = true;
    volatile boolean accepted;
    volatile boolean known;

    /** It is the client of another process. */
    volatile boolean outside;

    volatile boolean awaitsReply;
    volatile long lastByteAt;
    volatile @Nullable Direction in;
    volatile @Nullable Direction out;
  }

  private Sockets() {}

  /** Grows whenever a socket moves a byte. */
  static long traffic() {
    return TRAFFIC.get();
  }

  /** Grows whenever this JVM asks something of another process. */
  public static long outsideWrites() {
    return OUTSIDE_WRITES.get();
  }

  public static void created(FileDescriptor socket) {
    if (Members.current() != null) {
      ENDS.put(socket, new End());
    }
  }

  public static void configured(FileDescriptor socket, boolean blocking) {
    End end = ENDS.get(socket);
    if (end != null) {
      end.blocking = blocking;
    }
  }

  public static void listens(FileDescriptor server, int backlog) throws IOException {
    try {
      OWN_PORTS.add(Jdk.localAddress(server).getPort());
    } catch (IllegalArgumentException hasNoPort) {
      return;
    }
  }

  public static int accept(FileDescriptor server, FileDescriptor socket, InetSocketAddress[] peer)
      throws IOException {
    awaitInput(server, ENDS.get(server));
    int accepted = Jdk.accept(server, socket, peer);
    if (accepted > 0 && Members.current() != null) {
      End end = new End();
      end.accepted = true;
      ENDS.put(socket, end);
    }
    return accepted;
  }

  public static void reads(FileDescriptor socket) throws IOException {
    Stops.point();
    awaitInput(socket, connected(socket));
  }

  public static void writes(FileDescriptor socket) {
    Stops.point();
    connected(socket);
  }

  public static void read(long bytes, FileDescriptor socket) {
    End end = bytes > 0 ? moved(socket, false) : null;
    Direction in = end == null ? null : end.in;
    if (in != null) {
      in.unread.addAndGet(-bytes);
    }
  }

  public static void wrote(long bytes, FileDescriptor socket) {
    End end = bytes > 0 ? moved(socket, true) : null;
    Direction out = end == null ? null : end.out;
    if (out != null) {
      out.unread.addAndGet(bytes);
    } else if (end != null && end.outside) {
      OUTSIDE_WRITES.incrementAndGet();
    }
  }

  public static void closes(FileDescriptor socket) {
    End end = ENDS.remove(socket);
    if (end != null) {
      forget(end.in);
      forget(end.out);
    }
  }

  /** Closes what is behind a {@code Socket} or a {@code ServerSocket}. */
  public static void close(Object implementation) throws IOException {
    Jdk.closeSocket(implementation);
  }

  /** A virtual thread names its socket by number, just after it has tried to read it. */
  static FileDescriptor readLastOr(int number) {
    FileDescriptor last = USED_LAST.get();
    USED_LAST.remove();
    return last == null ? Jdk.descriptor(number) : last;
  }

  /**
   * Whether nothing is there and nothing is due.
   *
   * @param awaited a thread waits for this socket alone, so it expects something from it
   */
  static boolean isQuiet(FileDescriptor socket, int events, boolean awaited) throws IOException {
    if (!Safeguard.SOCKETS.holds()) {
      return true;
    }
    End end = ENDS.get(socket);
    if (end != null && !end.known && (events & Jdk.WRITABLE) != 0) {
      // It is still connecting.
      return false;
    }
    if (end != null && (events & Jdk.READABLE) != 0) {
      Direction in = end.in;
      // The system may hold small writes back, so a poll alone would not see them.
      if (in != null && !in.closed && in.unread.get() > 0) {
        return false;
      }
      if (end.outside && isReplyDue(end, awaited)) {
        return false;
      }
    }
    return Jdk.poll(socket, events, 0) == 0;
  }

  private static boolean isReplyDue(End end, boolean awaited) {
    long silence = System.nanoTime() - end.lastByteAt;
    if (awaited || end.awaitsReply) {
      return silence < LOCKED_OUT_NANOS || !Stops.anyFrozen();
    }
    return silence < REST_OF_REPLY_NANOS;
  }

  // A blocking read would take the bytes before its thread counts as running.
  private static void awaitInput(FileDescriptor socket, @Nullable End end) throws IOException {
    Member me = Members.current();
    if (end == null || me == null) {
      return;
    }
    if (me.virtual) {
      USED_LAST.set(socket);
    } else if (end.blocking) {
      int ready = Jdk.poll(socket, Jdk.READABLE, 0);
      while (ready == 0) {
        ready = Selecting.poll(socket, Jdk.READABLE, -1);
      }
    }
  }

  private static @Nullable End moved(FileDescriptor socket, boolean written) {
    End end = ENDS.get(socket);
    if (end != null) {
      TRAFFIC.incrementAndGet();
      Member me = Members.current();
      if (me != null) {
        me.waitsSinceItsTraffic = 0;
      }
      if (end.outside) {
        end.awaitsReply = written;
        end.lastByteAt = System.nanoTime();
      }
    }
    return end;
  }

  private static @Nullable End connected(FileDescriptor socket) {
    End end = ENDS.get(socket);
    if (end == null || end.known || !Members.watchesEveryThread()) {
      return end;
    }
    try {
      InetSocketAddress local = Jdk.localAddress(socket);
      InetSocketAddress remote = Jdk.remoteAddress(socket);
      boolean sameHost =
          remote.getAddress().isLoopbackAddress() || remote.getAddress().equals(local.getAddress());
      end.outside = !end.accepted && !(sameHost && OWN_PORTS.contains(remote.getPort()));
      if (!end.outside) {
        end.in = direction(remote.getPort(), local.getPort());
        end.out = direction(local.getPort(), remote.getPort());
      }
    } catch (IOException | IllegalArgumentException hasNoPorts) {
      end.outside = !end.accepted;
    }
    end.lastByteAt = System.nanoTime();
    end.known = true;
    return end;
  }

  private static Direction direction(int from, int to) {
    Direction fresh = new Direction(from << 16 | to);
    Direction known = DIRECTIONS.putIfAbsent(fresh.ports, fresh);
    return known == null ? fresh : known;
  }

  private static void forget(@Nullable Direction direction) {
    if (direction != null) {
      direction.closed = true;
      DIRECTIONS.remove(direction.ports, direction);
    }
  }
}
