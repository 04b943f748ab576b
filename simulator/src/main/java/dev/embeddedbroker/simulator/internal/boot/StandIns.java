package dev.embeddedbroker.simulator.internal.boot;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;

/**
 * The JDK's internal classes, as far as {@link Jdk} uses them. They exist only for the compiler:
 * the agent puts the real names in their place.
 */
final class StandIns {
  private StandIns() {}

  static final class Unsafe {
    static native Unsafe getUnsafe();

    native void park(boolean absolute, long time);

    native void unpark(Object thread);

    native long objectFieldOffset(Class<?> type, String name);

    native boolean getBooleanVolatile(Object owner, long offset);
  }

  static final class VM {
    static native long getNanoTimeAdjustment(long second);
  }

  static final class SharedSecrets {
    static native JavaLangAccess getJavaLangAccess();
  }

  interface JavaLangAccess {
    Thread currentCarrierThread();
  }

  static final class Continuation {
    static native void pin();

    static native void unpin();
  }

  static final class Net {
    static native int poll(FileDescriptor socket, int events, long millis) throws IOException;

    static native int accept(FileDescriptor server, FileDescriptor socket, InetSocketAddress[] peer)
        throws IOException;

    static native InetSocketAddress localAddress(FileDescriptor socket) throws IOException;

    static native InetSocketAddress remoteAddress(FileDescriptor socket) throws IOException;

    static native short pollinValue();

    static native short polloutValue();
  }

  static final class IOUtil {
    static native FileDescriptor newFD(int number);
  }

  static final class Poller {
    static native void poll(int socket, int events, long nanos, BooleanSupplier open)
        throws IOException;

    static native void pollSelector(int selector, long nanos) throws IOException;
  }

  interface SelChImpl {
    FileDescriptor getFD();
  }

  static final class NioSocketImpl {
    native void close() throws IOException;
  }
}
