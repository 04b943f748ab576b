package dev.embeddedbroker.kit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.internal.shared.time.Uninterrupted;
import dev.embeddedbroker.kit.internal.Targets;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.kit.internal.shared.BrokerInUse;
import dev.embeddedbroker.kit.internal.shared.SchemaScopes;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Map;
import java.util.UUID;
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
  private final OpenClients clients = new OpenClients();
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

  static ManagedBroker open(Broker.Builder declaration, String skip) {
    return new ManagedBroker(Targets.ofThisJvm(skip), BuilderHooks.of(declaration));
  }

  @Override
  public Broker broker() {
    return broker;
  }

  @Override
  public Admin admin(String... config) {
    return (Admin) clients.create(broker, Admin.class, List.of(), config);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <K, V> Producer<K, V> producer(Class<K> keyType, Class<V> valueType, String... config) {
    return (Producer<K, V>)
        clients.create(broker, Producer.class, List.of(keyType, valueType), config);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <K, V> Consumer<K, V> consumer(Class<K> keyType, Class<V> valueType, String... config) {
    return (Consumer<K, V>)
        clients.create(broker, Consumer.class, List.of(keyType, valueType), config);
  }

  /** Sets the instance fields of type {@link Broker} and {@link TestBroker} that are not final. */
  public void inject(Object test) {
    BrokerFields.set(test, this);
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
    clients.testBegan();
    return new Test(new FailureReports(new TestName(testClass, name)));
  }

  /** Closes the clients that are left, and then verifies and closes the broker. */
  public void close() {
    try (broker) {
      clients.close();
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
          clients.testEnded();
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
}
