package dev.embeddedbroker.simulator.internal.boot;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** The way to the JDK's internals. The agent moves this class into {@code sun.nio.ch}. */
public final class Jdk {
  public static final int VERSION = Runtime.version().feature();
  public static final int READABLE = StandIns.Net.pollinValue();
  public static final int WRITABLE = StandIns.Net.polloutValue();

  private static final StandIns.Unsafe UNSAFE = StandIns.Unsafe.getUnsafe();
  // Reflection builds its fast path after some calls, which must not happen under our lock.
  private static final int CALLS_TO_WARM_UP = 200;
  private static final Method NUDGE = nudgeMethod();
  private static final Map<Class<?>, Long> WAKE_UP_FLAGS = new ConcurrentHashMap<>();

  private Jdk() {}

  /** Parks in real time, for ever if the time is 0. */
  public static void park(boolean absolute, long time) {
    UNSAFE.park(absolute, time);
  }

  public static void unpark(Object thread) {
    UNSAFE.unpark(thread);
  }

  /** Ends a thread's {@code Object.wait} as a time-out would, and sets no interrupt flag. */
  public static void nudge(Thread thread) {
    try {
      NUDGE.invoke(thread);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The platform thread that runs the caller, which differs under a virtual thread. */
  public static Thread carrier() {
    return VERSION < 21
        ? Thread.currentThread()
        : StandIns.SharedSecrets.getJavaLangAccess().currentCarrierThread();
  }

  /** Keeps a virtual thread on its carrier. The agent puts this around our monitors. */
  public static void pin() {
    StandIns.Continuation.pin();
  }

  public static void unpin() {
    StandIns.Continuation.unpin();
  }

  public static long nanosSince(long epochSecond) {
    return StandIns.VM.getNanoTimeAdjustment(epochSecond);
  }

  /** Whether {@code wakeup()} was called, and the selecting thread has not taken note yet. */
  public static boolean isWakingUp(Selector selector) {
    Long flag = WAKE_UP_FLAGS.get(selector.getClass());
    if (flag == null) {
      flag = UNSAFE.objectFieldOffset(selector.getClass(), "interruptTriggered");
      WAKE_UP_FLAGS.put(selector.getClass(), flag);
    }
    return UNSAFE.getBooleanVolatile(selector, flag);
  }

  public static int poll(FileDescriptor socket, int events, long millis) throws IOException {
    return StandIns.Net.poll(socket, events, millis);
  }

  public static void pollVirtually(int socket, int events, long nanos, BooleanSupplier open)
      throws IOException {
    StandIns.Poller.poll(socket, events, nanos, open);
  }

  public static void selectVirtually(int selector, long nanos) throws IOException {
    StandIns.Poller.pollSelector(selector, nanos);
  }

  public static int accept(FileDescriptor server, FileDescriptor socket, InetSocketAddress[] peer)
      throws IOException {
    return StandIns.Net.accept(server, socket, peer);
  }

  public static FileDescriptor descriptor(int number) {
    return StandIns.IOUtil.newFD(number);
  }

  public static FileDescriptor descriptor(SelectionKey key) {
    return ((StandIns.SelChImpl) key.channel()).getFD();
  }

  public static InetSocketAddress localAddress(FileDescriptor socket) throws IOException {
    return StandIns.Net.localAddress(socket);
  }

  public static InetSocketAddress remoteAddress(FileDescriptor socket) throws IOException {
    return StandIns.Net.remoteAddress(socket);
  }

  public static void closeSocket(Object implementation) throws IOException {
    ((StandIns.NioSocketImpl) implementation).close();
  }

  private static Method nudgeMethod() {
    try {
      Method method = Thread.class.getDeclaredMethod("interrupt0");
      method.setAccessible(true);
      Thread unstarted = new Thread("never started");
      for (int i = 0; i < CALLS_TO_WARM_UP; i++) {
        method.invoke(unstarted);
      }
      return method;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
