package dev.embeddedbroker.internal.application;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.shared.time.Uninterrupted;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The embedded {@link Application}. A fault search starts and stops its instances from other
 * threads, so no lock is held while the user's code runs.
 */
final class ApplicationHandle implements Application {
  static final Duration NO_LIMIT = Duration.ZERO;

  private final Applications applications;
  private final Loop loop;
  private final Function<Map<String, Object>, ? extends AutoCloseable> starter;
  private final Supplier<Host> hosts;
  private final List<InstanceHandle> instances = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  ApplicationHandle(
      Applications applications,
      Function<Map<String, Object>, ? extends AutoCloseable> starter,
      Supplier<Host> hosts) {
    this.applications = applications;
    this.loop = applications.loop;
    this.starter = Objects.requireNonNull(starter, "The function that starts the application");
    this.hosts = hosts;
  }

  @Override
  public void crash() {
    loop.waits.beforeLook();
    instances.forEach(InstanceHandle::crash);
  }

  @Override
  public void restart() {
    if (closed) {
      throw new IllegalStateException("The application has been closed");
    }
    if (!instances.isEmpty()) {
      loop.waits.beforeLook();
    }
    for (InstanceHandle old : instances) {
      old.close();
      if (old.hasCrashed()) {
        old.timeOut();
      }
      instances.remove(old);
    }
    scale();
  }

  @Override
  public void close() {
    Uninterrupted.run(
        () -> {
          try {
            if (!closed && !loop.isClosed()) {
              loop.waits.beforeClose();
            }
          } finally {
            synchronized (this) {
              closed = true;
            }
            applications.forget(this);
            closeAll(instances.iterator());
          }
        });
  }

  /** Starts or closes instances until as many run as are wanted. */
  void scale() {
    List<InstanceHandle> live = live();
    closeAll(live.stream().skip(applications.wanted).iterator());
    for (int count = live.size(); count < applications.wanted; count++) {
      startForTheTest();
    }
  }

  List<InstanceHandle> live() {
    return instances.stream().filter(each -> !each.hasEnded()).toList();
  }

  InstanceHandle startInstance(Duration limit) {
    InstanceHandle next;
    synchronized (this) {
      if (closed) {
        throw new CancellationException("The application has been closed");
      }
      instances.removeIf(InstanceHandle::hasEnded);
      next = applications.newInstance(this, hosts.get());
      instances.add(next);
    }
    applications.starting(next);
    next.start(starter, limit);
    return next;
  }

  private void startForTheTest() {
    try {
      startInstance(NO_LIMIT);
    } catch (CancellationException crashedByASearch) {
      // Its successor is on the way.
      loop.waits.beforeLook();
    } catch (RuntimeException failed) {
      if (!loop.waits.retriesStart()) {
        throw failed;
      }
      startForTheTest();
    }
  }

  /** One that fails to close must not keep the others open. */
  private static void closeAll(Iterator<InstanceHandle> left) {
    if (left.hasNext()) {
      try {
        left.next().close();
      } finally {
        closeAll(left);
      }
    }
  }
}
