package dev.embeddedbroker.simulator.internal.agent;

import static dev.embeddedbroker.simulator.internal.agent.Hook.SWAP;
import static dev.embeddedbroker.simulator.internal.agent.Hook.TOP;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The places in the JDK and in a few libraries where threads, tasks, sockets and timers show. */
final class Hooks {
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String THREAD = "Ljava/lang/Thread;";
  private static final String TASK = "Ljava/lang/Runnable;";
  private static final String SOCKET = "Ljava/io/FileDescriptor;";
  private static final String UNCAUGHT =
      "Instance.uncaughtException(Ljava/lang/Thread$UncaughtExceptionHandler;"
          + THREAD
          + "Ljava/lang/Throwable;)V";
  private static final String POINT = "Stops.point()V";
  private static final String ACQUIRED = "Instance.acquired(" + OBJECT + ")V";
  private static final String SUBMITTED = "Tasks.submitted(" + OBJECT + OBJECT + ")V";

  private final Map<String, List<Hook>> byClass = new HashMap<>();
  private List<String> types = List.of();

  Hooks(boolean skipsTime) {
    threads();
    pools();
    sockets();
    resources();
    polling();
    if (skipsTime) {
      timers();
    }
  }

  List<Hook> of(String type) {
    return byClass.getOrDefault(type, List.of());
  }

  private void threads() {
    in("java/lang/Thread");
    beforeCall("", "start0", "Members.starting(" + THREAD + ")V", TOP);
    entry("exit", "Members.exiting(" + THREAD + ")V", 0);
    exit("interrupt", "Members.interrupted(" + THREAD + ")V", 0);
    inPlaceOf("dispatchUncaughtException", "uncaughtException", UNCAUGHT);
    inPlaceOf("", "sleep0", "Blocking.sleepNanos(J)V");
    inPlaceOf("", "sleepNanos0", "Blocking.sleepNanos(J)V");

    in("java/lang/VirtualThread");
    entry("start(Ljdk/", "Members.starting(" + THREAD + ")V", 0);
    exit("run(" + TASK, "Members.exiting(" + THREAD + ")V", 0);
    for (String park : List.of("park", "parkNanos")) {
      entry(park, "Stops.aroundPark()Z");
      exit(park, "Stops.aroundPark()Z");
    }

    in("java/util/concurrent/locks/AbstractOwnableSynchronizer");
    entry("setExclusiveOwnerThread", "Locks.ownerSet(" + OBJECT + THREAD + ")V", 0, 1);
  }

  private void pools() {
    in("java/util/concurrent/ThreadPoolExecutor");
    exit(
        "<init>(IIJLjava/util/concurrent/TimeUnit;Ljava/util/concurrent/BlockingQueue;Ljava/util/concurrent/ThreadFactory;L",
        "Tasks.poolCreated(" + OBJECT + ")V",
        0);
    entry("execute", SUBMITTED, 0, 1);
    entry("getTask", "Tasks.done()V");
    exit("getTask", "Tasks.taken(" + TASK + ")" + TASK, SWAP);
    add(
        new Hook(
            "runWorker",
            Hook.Place.AFTER_FIELD,
            "firstTask",
            "Tasks.taken(" + TASK + ")" + TASK,
            List.of(SWAP)));
    beforeCall("runWorker", "beforeExecute", POINT);
    beforeCall("runWorker", "afterExecute", POINT);
    entry("processWorkerExit", "Tasks.done()V");

    in("java/util/concurrent/ScheduledThreadPoolExecutor");
    entry("delayedExecute", SUBMITTED, 0, 1);

    in("java/util/concurrent/ForkJoinTask");
    exit("<init>", "Tasks.forked(" + OBJECT + ")V", 0);
    entry("doExec", "Tasks.begins(" + OBJECT + ")V", 0);
    beforeCall("doExec", "exec", POINT);
    exit("doExec", "Tasks.ends()V");

    in("java/util/concurrent/ForkJoinTask$RunnableExecuteAction");
    inPlaceOf("", "uncaughtException", UNCAUGHT);

    in("java/util/Timer");
    entry("sched", SUBMITTED, 0, 1);
    in("java/util/TimerThread");
    inPlaceOf("mainLoop", "run", "Tasks.run(" + TASK + ")V");
  }

  private void sockets() {
    in("sun/nio/ch/SelectorImpl");
    entry("lockAndDoSelect", "Selecting.selectBegins(J)V", 2);
    exit("lockAndDoSelect", POINT);
    exit("begin(Z", "Selecting.blocks(Ljava/nio/channels/Selector;Z)V", 0, 1);
    entry("end(Z", "Selecting.unblocks(Z)V", 1);

    in("sun/nio/ch/Net", "sun/nio/ch/UnixDomainSockets");
    exit("socket", "Sockets.created(" + SOCKET + ")V", TOP);
    exit("serverSocket", "Sockets.created(" + SOCKET + ")V", TOP);

    in("sun/nio/ch/SocketDispatcher");
    for (String form : List.of("", "v")) {
      entry("read" + form, "Sockets.reads(" + SOCKET + ")V", 1);
      exit("read" + form, "Sockets.read(J" + SOCKET + ")V", TOP, 1);
      entry("write" + form, "Sockets.writes(" + SOCKET + ")V", 1);
      exit("write" + form, "Sockets.wrote(J" + SOCKET + ")V", TOP, 1);
    }
    entry("close", "Sockets.closes(" + SOCKET + ")V", 1);

    in(
        "sun/nio/ch/NioSocketImpl",
        "sun/nio/ch/SocketChannelImpl",
        "sun/nio/ch/ServerSocketChannelImpl",
        "sun/nio/ch/SelChImpl");
    beforeCall("", "IOUtil.configureBlocking", "Sockets.configured(" + SOCKET + "Z)V", TOP);
    beforeCall("", "Net.listen", "Sockets.listens(" + SOCKET + "I)V", TOP);
    inPlaceOf(
        "", "Net.accept", "Sockets.accept(" + SOCKET + SOCKET + "[Ljava/net/InetSocketAddress;)I");
    inPlaceOf("park", "Net.poll", "Selecting.poll(" + SOCKET + "IJ)I");
    inPlaceOf(
        "park", "Poller.poll", "Selecting.pollVirtually(IIJLjava/util/function/BooleanSupplier;)V");

    in(
        "sun/nio/ch/EPollSelectorImpl",
        "sun/nio/ch/KQueueSelectorImpl",
        "sun/nio/ch/WEPollSelectorImpl");
    inPlaceOf("", "Poller.pollSelector", "Selecting.selectVirtually(IJ)V");
  }

  private void resources() {
    in(
        "sun/nio/ch/NioSocketImpl",
        "sun/nio/ch/SocketChannelImpl",
        "sun/nio/ch/ServerSocketChannelImpl",
        "sun/nio/ch/DatagramChannelImpl",
        "sun/nio/ch/SelectorImpl",
        "sun/nio/ch/FileLockImpl",
        "org/hibernate/internal/SessionFactoryImpl",
        "org/hibernate/metamodel/model/domain/internal/MappingMetamodelImpl",
        "org/hibernate/metamodel/model/domain/internal/JpaMetamodelImpl",
        "org/apache/catalina/loader/WebappClassLoaderBase",
        "org/rocksdb/RocksDB");
    exit("<init>", ACQUIRED, 0);
    in("java/lang/Runtime");
    exit("addShutdownHook", ACQUIRED, 1);
    in("com/sun/jmx/mbeanserver/JmxMBeanServer");
    exit("registerMBean", "Instance.registered(" + OBJECT + ")V", TOP);
  }

  private void polling() {
    in("org/awaitility/core/ConditionAwaiter");
    entry("await", "Calls.polls()V");
    in("org/mockito/internal/verification/VerificationOverTimeImpl");
    entry("verify", "Calls.polls()V");
  }

  private void timers() {
    in("java/util/concurrent/ScheduledThreadPoolExecutor");
    entry("delayedExecute", "Alarms.scheduled(" + OBJECT + ")V", 1);
    in("java/util/concurrent/ThreadPoolExecutor");
    exit("drainQueue", "Alarms.drained(Ljava/util/List;)V", TOP);
    in("java/util/concurrent/ForkJoinPool");
    entry("scheduleDelayedTask", "Alarms.scheduled(" + OBJECT + ")V", 1);
    in("java/util/Timer");
    entry("sched", "Alarms.timed(" + OBJECT + "JJ)V", 1, 2, 4);
    in("java/util/TimerTask");
    entry("cancel", "Alarms.cancelled(" + OBJECT + ")V", 0);
    in("java/lang/VirtualThread");
    entry("parkNanos", "Alarms.parksVirtually(J)V", 1);
    exit("parkNanos", "Alarms.clear()V");

    in("org/apache/kafka/clients/producer/KafkaProducer");
    exit("<init>", "Clients.producerCreated(" + OBJECT + ")V", 0);
    in(
        "org/apache/kafka/clients/consumer/KafkaConsumer",
        "org/apache/kafka/clients/consumer/KafkaShareConsumer");
    exit("<init>", "Clients.consumerUsed(" + OBJECT + ")V", 0);
    entry("poll", "Clients.consumerUsed(" + OBJECT + ")V", 0);
    exit("poll(Ljava/time/Duration;)", "Delay.polled(" + OBJECT + ")V", TOP);
    in("org/apache/kafka/common/utils/SystemTime");
    inPlaceOf("milliseconds", "System.currentTimeMillis", "Clock.steadyMillis()J");
    in("org/apache/kafka/clients/producer/ProducerRecord");
    exit("timestamp", "Clock.stampOf(Ljava/lang/Long;)Ljava/lang/Long;", SWAP);
    in("org/apache/kafka/clients/NetworkClient");
    entry("poll", "Laps.lap()V");
    in(
        "org/apache/kafka/clients/consumer/internals/AsyncKafkaConsumer",
        "org/apache/kafka/clients/consumer/internals/ShareConsumerImpl");
    entry("pollForFetches", "Laps.lap()V");

    in("org/apache/kafka/streams/processor/internals/StreamTask");
    exit("<init>", "Clients.streamTaskCreated(" + OBJECT + ")V", 0);

    for (String actors : List.of("akka", "org/apache/pekko")) {
      in(actors.concat("/actor/LightArrayRevolverScheduler"));
      inPlaceOf("waitNanos", "Thread.sleep", "Laps.tick(J)V");
      in(actors.concat("/actor/LightArrayRevolverScheduler$TaskHolder"));
      entry("executeTask", "Laps.tickHadWork()V");
    }

    in("org/testcontainers/containers/GenericContainer");
    entry("start", "Skipper.containerStarts()V");
    exit("start", "Skipper.containerStarted()V");
  }

  private void in(String... classes) {
    types = List.of(classes);
  }

  private void entry(String method, String target, Integer... loads) {
    add(new Hook(method, Hook.Place.ENTRY, "", target, List.of(loads)));
  }

  private void exit(String method, String target, Integer... loads) {
    add(new Hook(method, Hook.Place.EXIT, "", target, List.of(loads)));
  }

  private void beforeCall(String method, String callee, String target, Integer... loads) {
    add(new Hook(method, Hook.Place.BEFORE_CALL, callee, target, List.of(loads)));
  }

  private void inPlaceOf(String method, String callee, String target) {
    add(new Hook(method, Hook.Place.IN_PLACE_OF_CALL, callee, target, List.of()));
  }

  private void add(Hook hook) {
    for (String type : types) {
      byClass.computeIfAbsent(type, absent -> new ArrayList<>()).add(hook);
    }
  }
}
