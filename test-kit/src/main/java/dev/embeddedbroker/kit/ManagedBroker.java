package dev.embeddedbroker.kit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import dev.embeddedbroker.kit.internal.Targets;
import dev.embeddedbroker.kit.internal.clients.ClientFactory;
import dev.embeddedbroker.kit.internal.clients.ClientRequest;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Deque;
import java.util.List;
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

  private ManagedBroker(Broker broker) {
    this.broker = broker;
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
    return new ManagedBroker(
        Targets.ofThisJvm(skip)
            .open((BrokerBuilder) declaration, new Tenant(UUID.randomUUID().toString())));
  }

  static <E extends Throwable> void runForCaller(Broker.Builder declaration, Body<E> test)
      throws E {
    StackWalker.StackFrame caller =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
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
    boolean scalaTest =
        caller.getDeclaringClass().getResource("/" + Skips.SCALATEST.replace('.', '/') + ".class")
            != null;
    ManagedBroker kafka = open(declaration, scalaTest ? Skips.SCALATEST : Skips.PLATFORM);
    String name = "line" + caller.getLineNumber();
    try {
      test.run(kafka);
    } catch (Throwable failure) {
      kafka.close(caller.getDeclaringClass(), name, failure);
      throw failure;
    }
    kafka.close(caller.getDeclaringClass(), name, null);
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
   * Begins one of several tests that share the broker. The clients made from now on are the test's.
   */
  public void beginTest() {
    runningTests.incrementAndGet();
  }

  /**
   * Closes the test's clients and verifies the broker. If the test has failed, its failure gets the
   * report and what the broker holds against it, and nothing is thrown unless the test was skipped.
   */
  public void endTest(Class<?> testClass, String testName, @Nullable Throwable failure) {
    boolean last = runningTests.decrementAndGet() == 0;
    end(
        new FailureReports(new TestName(testClass, testName)),
        failure,
        last ? List.of(testClients) : List.of(),
        () -> {});
  }

  /** As {@link #endTest}, for all clients, and then closes the broker. */
  public void close(Class<?> testClass, String testName, @Nullable Throwable failure) {
    end(
        new FailureReports(new TestName(testClass, testName)),
        failure,
        List.of(testClients, classClients),
        broker::close);
  }

  private void end(
      FailureReports reports,
      @Nullable Throwable failure,
      List<Deque<Runnable>> clients,
      Runnable last) {
    if (failure != null) {
      reports.attach(failure, broker);
    }
    try {
      try {
        for (Deque<Runnable> closings : clients) {
          for (Runnable closing = closings.poll(); closing != null; closing = closings.poll()) {
            closing.run();
          }
        }
        reports.verify(broker);
      } finally {
        last.run();
      }
    } catch (RuntimeException | AssertionError another) {
      if (failure == null || Skips.isSkip(failure)) {
        throw another;
      }
      failure.addSuppressed(another);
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
