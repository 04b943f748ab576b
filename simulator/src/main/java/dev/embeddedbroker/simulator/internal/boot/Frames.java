package dev.embeddedbroker.simulator.internal.boot;

import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the calling thread's stack whose work it is doing.
 *
 * <p>A thread never stops in code that outlives its instance, so a new internal package of ours
 * must fall under one of the prefixes here.
 */
public final class Frames {
  private static final String[] JDK = {
    "java.", "javax.", "jdk.", "sun.", "com.sun.", "dev.embeddedbroker.simulator.internal.boot."
  };

  /** Code that outlives an instance, as a database or a log file outlives a process. */
  private static final String[] SERVICES = {
    "dev.embeddedbroker.internal.",
    "dev.embeddedbroker.kit.internal.",
    "dev.embeddedbroker.search.internal.",
    "dev.embeddedbroker.simulator.internal.",
    "dev.embeddedbroker.junit.internal.",
    "dev.embeddedbroker.registry.",
    "org.h2.",
    "org.hsqldb.",
    "org.apache.derby.",
    "org.sqlite.",
    "org.slf4j.",
    "ch.qos.logback.",
    "org.apache.log4j.",
    "org.apache.logging.",
    "org.apache.commons.logging.",
    "org.jboss.logmanager.",
    "org.junit.",
    "org.opentest4j.",
    "org.assertj.",
    "org.mockito.",
    "net.bytebuddy.",
    "org.jacoco.",
    "com.intellij.rt.",
    "org.apache.maven.",
    "org.gradle.",
    "worker.org.gradle.",
    "org.testcontainers."
  };

  /** The threads and tasks that these start serve all of their users, whoever happened to ask. */
  private static final String[] SHARERS = {
    "java.util.concurrent.ForkJoinPool", "java.lang.ref.", "java.util.logging.",
        "sun.net.www.http.KeepAliveCache",
    "reactor.core.scheduler.BoundedElasticScheduler",
        "io.netty.util.concurrent.GlobalEventExecutor", "okhttp3.internal.concurrent.",
        "okio.AsyncTimeout",
    "kotlinx.coroutines.scheduling.", "kotlinx.coroutines.DefaultExecutor"
  };

  /** The timers of these only look after connections, caches and metrics. */
  private static final String[] UPKEEP = {
    "org.apache.kafka.", "com.zaxxer.hikari.", "org.apache.catalina.", "org.apache.tomcat.",
        "org.apache.coyote.", "org.eclipse.jetty.", "io.micrometer.",
    "reactor.core.scheduler.BoundedElasticScheduler", "org.postgresql.", "com.mysql.",
        "okhttp3.internal.", "okio.", "org.apache.hc.", "org.apache.http.",
    "org.springframework.kafka.listener.KafkaMessageListenerContainer"
  };

  private static final String[] SCHEDULERS = {
    "org.springframework.scheduling.concurrent.", "org.apache.tomcat.util.threads."
  };

  /** Schedules each turn of a cron task as a task that runs once. */
  static final String SPRINGS_TRIGGER =
      "org.springframework.scheduling.concurrent.ReschedulingRunnable";

  private static final String[] KAFKAS_CLIENTS = {
    "org.apache.kafka.clients.", "org.apache.kafka.common."
  };

  private static final StackWalker WALKER = StackWalker.getInstance();

  private enum Question {
    MAY_STOP,
    OWNS_NEW,
    OWNS_TASK,
    SETS_TIMER
  }

  /** Gives the frame that decides the question, if there is one. */
  private static final class Walk
      implements Function<Stream<StackWalker.StackFrame>, StackWalker.@Nullable StackFrame> {
    private final Question question;

    Walk(Question question) {
      this.question = question;
    }

    @Override
    public StackWalker.@Nullable StackFrame apply(Stream<StackWalker.StackFrame> frames) {
      boolean pastCaller = false;
      for (Iterator<StackWalker.StackFrame> all = frames.iterator(); all.hasNext(); ) {
        StackWalker.StackFrame frame = all.next();
        String type = frame.getClassName();
        boolean caller = !pastCaller && !startsWithAny(type, JDK);
        if (question == Question.SETS_TIMER || question == Question.OWNS_TASK) {
          boolean trigger =
              question == Question.SETS_TIMER
                  && type.equals(SPRINGS_TRIGGER)
                  && frame.getMethodName().equals("schedule");
          if (trigger || (caller && !startsWithAny(type, SCHEDULERS))) {
            return frame;
          }
        } else if (isShared(type, frame.getMethodName(), caller, pastCaller)) {
          return frame;
        } else {
          pastCaller |= caller;
        }
      }
      return null;
    }

    private boolean isShared(String type, String method, boolean caller, boolean pastCaller) {
      if (method.equals("<clinit>")
          || type.equals("java.lang.ClassLoader")
          || (caller && isService(type))) {
        return true;
      }
      if (question == Question.MAY_STOP) {
        return false;
      }
      // A pool's thread belongs to nobody, and its tasks do. Reactor keeps its schedulers for ever.
      return (type.equals("java.util.concurrent.ThreadPoolExecutor") && method.equals("addWorker"))
          || (type.equals("reactor.core.scheduler.Schedulers") && method.equals("cache"))
          || (!pastCaller && startsWithAny(type, SHARERS));
    }
  }

  private Frames() {}

  public static boolean isService(String className) {
    return startsWithAny(className, SERVICES);
  }

  /** Whether stopping here would leave something broken that others use. */
  static boolean isInSharedCode() {
    return WALKER.walk(new Walk(Question.MAY_STOP)) != null;
  }

  static boolean createsSomethingShared() {
    return WALKER.walk(new Walk(Question.OWNS_NEW)) != null;
  }

  /** Whether a task is the upkeep of something shared, such as a pool of connections. */
  static boolean submitsForAll() {
    StackWalker.StackFrame caller = WALKER.walk(new Walk(Question.OWNS_TASK));
    String type = caller == null ? "" : caller.getClassName();
    return isService(type)
        || type.startsWith("com.zaxxer.hikari.")
        || type.startsWith("okhttp3.internal.concurrent.")
        || type.endsWith("BoundedElasticScheduler");
  }

  /** Where the caller sets a timer, unless that is the JDK's, ours or mere upkeep. */
  static @Nullable String placeOfTimer() {
    StackWalker.StackFrame caller = WALKER.walk(new Walk(Question.SETS_TIMER));
    if (caller == null
        || isService(caller.getClassName())
        || startsWithAny(caller.getClassName(), UPKEEP)) {
      return null;
    }
    return caller.getClassName().concat(".").concat(caller.getMethodName());
  }

  /** Whether the caller is the application or a library, and neither a Kafka client nor the JDK. */
  static boolean isOutsideKafkasClients() {
    StackWalker.StackFrame caller = WALKER.walk(new Walk(Question.OWNS_TASK));
    return caller != null && !startsWithAny(caller.getClassName(), KAFKAS_CLIENTS);
  }

  private static boolean startsWithAny(String name, String[] prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
