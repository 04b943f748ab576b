package dev.embeddedbroker.kit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.internal.shared.time.Uninterrupted;
import dev.embeddedbroker.kit.internal.Targets;
import dev.embeddedbroker.kit.internal.clients.ClientFactory;
import dev.embeddedbroker.kit.internal.clients.ClientRequest;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.kit.internal.search.SearchedTest;
import dev.embeddedbroker.kit.internal.shared.BrokerInUse;
import dev.embeddedbroker.kit.internal.shared.SchemaScopes;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import dev.embeddedbroker.search.internal.Runs;
import dev.embeddedbroker.search.internal.executor.Run;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.verdict.Settings;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * A broker for the adapter of a test framework to open, to run tests on, and to close. Tests do not
 * need it: they take a {@link TestBroker}.
 */
public final class ManagedBroker implements TestBroker {
  private final Broker broker;
  private final Deque<Runnable> classClients = new ConcurrentLinkedDeque<>();
  private final Deque<Runnable> testClients = new ConcurrentLinkedDeque<>();
  private final AtomicInteger runningTests = new AtomicInteger();
  private final Target target;

  private ManagedBroker(Target target, BuilderHooks declaration) {
    this.target = target;
    this.broker = target.open(declaration, new Tenant(UUID.randomUUID().toString()));
  }

  /**
   * Opens a broker on the target that the system properties or the environment name.
   *
   * @param skip the exception by which the framework skips a test that the target cannot run
   */
  public static ManagedBroker open(
      Broker.Builder declaration, Class<? extends RuntimeException> skip) {
    return open(declaration, skip.getName());
  }

  /** As {@link #open(Broker.Builder, Class)}, for an annotation with the usual attributes. */
  public static ManagedBroker open(Annotation declaration, Class<? extends RuntimeException> skip) {
    return open(Declaration.of(declaration).toBuilder(), skip);
  }

  private static ManagedBroker open(Broker.Builder declaration, String skip) {
    return new ManagedBroker(Targets.ofThisJvm(skip), BuilderHooks.of(declaration));
  }

  static <E extends Throwable> void runForCaller(Broker.Builder declaration, Body<E> test)
      throws E {
    StackWalker.StackFrame caller = caller();
    ManagedBroker kafka = openFor(caller, declaration);
    Test running = kafka.beginTest(caller.getDeclaringClass(), "line" + caller.getLineNumber());
    try {
      test.run(kafka);
    } catch (Throwable failure) {
      running.failed(failure);
      throw failure;
    } finally {
      running.endAndClose();
    }
  }

  @SuppressWarnings("unchecked") // What a search throws is unchecked, or comes from the test.
  static <E extends Throwable> void searchForCaller(
      Broker.Builder declaration, String replay, Body<E> test) throws E {
    StackWalker.StackFrame caller = caller();
    TestName name = new TestName(caller.getDeclaringClass(), "line" + caller.getLineNumber());
    SearchedTest searched =
        new SearchedTest(
            name,
            Settings.declared(Settings.NOT_SET, Settings.NOT_SET, List.of(), replay, 1),
            TargetSettings.ofThisJvm(),
            (schedule, runs) -> "TestBroker.replay(\"" + schedule + "\", ...)");
    Runs runs = searched.search();
    for (Optional<RunRequest> next = runs.next(); next.isPresent(); next = runs.next()) {
      ManagedBroker kafka = openFor(caller, declaration);
      try {
        Run run = SearchedTest.begin(next.get(), kafka.broker);
        Optional<Throwable> failure = Optional.empty();
        try {
          test.run(kafka);
        } catch (Throwable thrown) {
          failure = Optional.of(thrown);
        }
        RunResult result =
            SearchedTest.end(run, failure.map(Failure::of), kafka.broker, new FailureReports(name));
        runs.finished(
            failure.filter(Skips::isSkip).isPresent()
                ? RunResult.aborted(next.get(), failure.get())
                : result);
      } finally {
        kafka.close();
      }
    }
    try {
      searched.conclude();
    } catch (Throwable verdict) {
      throw (E) verdict;
    }
  }

  private static StackWalker.StackFrame caller() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .dropWhile(
                        frame ->
                            frame
                                .getClassName()
                                .matches("dev\\.embeddedbroker\\.kit\\.(Managed|Test)Broker"))
                    .findFirst())
        .orElseThrow();
  }

  private static ManagedBroker openFor(StackWalker.StackFrame caller, Broker.Builder declaration) {
    boolean scalaTest =
        caller.getDeclaringClass().getResource("/" + Skips.SCALATEST.replace('.', '/') + ".class")
            != null;
    return open(declaration, scalaTest ? Skips.SCALATEST : Skips.PLATFORM);
  }

  @Override
  public Broker broker() {
    return broker;
  }

  @Override
  public Admin admin(String... config) {
    return (Admin) client(Admin.class, List.of(), config);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <K, V> Producer<K, V> producer(Class<K> keyType, Class<V> valueType, String... config) {
    return (Producer<K, V>) client(Producer.class, List.of(keyType, valueType), config);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <K, V> Consumer<K, V> consumer(Class<K> keyType, Class<V> valueType, String... config) {
    return (Consumer<K, V>) client(Consumer.class, List.of(keyType, valueType), config);
  }

  /** Sets the instance fields of type {@link Broker} and {@link TestBroker} that are not final. */
  public void inject(Object test) {
    for (Class<?> type = test.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        boolean ours = field.getType() == Broker.class || field.getType() == TestBroker.class;
        if (ours && (field.getModifiers() & (Modifier.FINAL | Modifier.STATIC)) == 0) {
          try {
            field.setAccessible(true);
            field.set(test, field.getType() == Broker.class ? broker : this);
          } catch (IllegalAccessException e) {
            throw new SetupException("Field " + field + " cannot be set", e);
          }
        }
      }
    }
  }

  /**
   * Returns the properties that connect an application: the client config under a prefix, and the
   * broker's address for each of the application's own properties that names a Kafka address.
   */
  public Map<String, String> applicationProperties(String prefix, Iterable<String> ownNames) {
    return ApplicationProperties.of(broker, prefix, ownNames);
  }

  /** Begins a test. The clients that are made from now on end with it. */
  public Test beginTest(Class<?> testClass, String name) {
    runningTests.incrementAndGet();
    return new Test(new FailureReports(new TestName(testClass, name)));
  }

  /** Closes the clients that are left, and then verifies and closes the broker. */
  public void close() {
    try (broker) {
      closeAll(testClients);
      closeAll(classClients);
    }
  }

  private static void closeAll(Deque<Runnable> clients) {
    for (Runnable closing = clients.poll(); closing != null; closing = clients.poll()) {
      closing.run();
    }
  }

  /**
   * One running test. Each way to end it closes its clients and verifies the broker. What that
   * finds is thrown, or added to the test's own failure if it has one.
   */
  public final class Test {
    private final FailureReports reports;
    private final Runnable restoreSchemas = SchemaScopes.begin(broker);
    private final Runnable endConditions = TestHooks.of(broker).idle().beginTest();
    private final Runnable endUse = BrokerInUse.begin(broker);
    private @Nullable Throwable failure;
    private boolean mayStillPass;

    private Test(FailureReports reports) {
      this.reports = reports;
    }

    /**
     * Gives the failure the broker's report, or notes that it is a skip. Call it before any
     * clean-up changes what there is to see.
     */
    public void failed(Throwable thrown) {
      if (failure == null) {
        failure = Skips.isSkip(thrown) ? null : thrown;
        reports.attach(thrown, broker);
      }
    }

    /**
     * Says that the framework may yet take the failure for a pass, as it does with an expected
     * exception. What the end of the test finds is then thrown, with the failure added to it.
     */
    public void mayStillPass() {
      mayStillPass = true;
    }

    /** Ends the test, and leaves the broker as it is. */
    public void end() {
      endAnd(() -> {});
    }

    /** Ends the test, and empties the broker for the next one under its running clients. */
    public void endAndReset() {
      endAnd(() -> Uninterrupted.run(this::reset));
    }

    /** Ends the test, and closes the broker. */
    public void endAndClose() {
      endAnd(ManagedBroker.this::close);
    }

    private void reset() {
      try {
        SchemaScopes.checkCachedSchemas(broker);
      } finally {
        try {
          SharedBroker.reset(broker, target);
        } finally {
          restoreSchemas.run();
        }
      }
    }

    private void endAnd(Runnable last) {
      try {
        try {
          if (runningTests.decrementAndGet() == 0) {
            closeAll(testClients);
          }
          reports.verify(broker);
        } finally {
          last.run();
        }
      } catch (RuntimeException | AssertionError another) {
        if (failure == null) {
          throw another;
        }
        if (mayStillPass) {
          // Of another class than the failure, so that what expects the one cannot take the other.
          if (failure instanceof AssertionError && another instanceof AssertionError) {
            IllegalStateException unlike = new IllegalStateException(another.getMessage(), another);
            unlike.addSuppressed(failure);
            throw unlike;
          }
          another.addSuppressed(failure);
          throw another;
        }
        failure.addSuppressed(another);
      } finally {
        endConditions.run();
        endUse.run();
      }
    }
  }

  private Object client(Class<?> type, List<Type> typeArguments, String[] config) {
    ClientRequest request =
        new ClientRequest(
            "The test's " + type.getSimpleName(),
            type,
            typeArguments,
            List.of(config),
            "",
            void.class,
            void.class);
    return new ClientFactory(
            broker, request, (runningTests.get() > 0 ? testClients : classClients)::push)
        .create();
  }
}
