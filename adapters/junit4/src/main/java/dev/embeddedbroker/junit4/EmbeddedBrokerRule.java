package dev.embeddedbroker.junit4;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.ManagedBroker;
import dev.embeddedbroker.kit.TestBroker;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;
import org.junit.AssumptionViolatedException;
import org.junit.rules.ExpectedException;
import org.junit.rules.TestRule;
import org.junit.runner.Description;
import org.junit.runners.model.MultipleFailureException;
import org.junit.runners.model.Statement;

/**
 * Gives JUnit 4 tests a Kafka broker.
 *
 * <pre>{@code
 * @Rule
 * public final EmbeddedBrokerRule kafka = new EmbeddedBrokerRule(Broker.builder().topic("orders", 3));
 * }</pre>
 *
 * <p>As a {@code @Rule} it gives each test a fresh broker. As a {@code @ClassRule} it gives the
 * class one. A static field with both annotations has one broker, which is checked and emptied
 * after each test.
 *
 * <p>With {@code @ClassRule} alone, the broker keeps its records and gives no report, because JUnit
 * does not show a class rule the failure of a test.
 *
 * <p>In a class that uses {@code ExpectedException}, a fault that never hit comes before the test's
 * own failure, so that the expected exception cannot hide it.
 */
public final class EmbeddedBrokerRule implements TestRule, TestBroker {
  private final Broker.Builder declaration;
  private volatile @Nullable ManagedBroker running;

  /** Takes the broker to start. It starts nothing until JUnit calls it. */
  public EmbeddedBrokerRule(Broker.Builder declaration) {
    this.declaration = declaration;
  }

  @Override
  public Statement apply(Statement base, Description description) {
    return new Statement() {
      @Override
      public void evaluate() throws Throwable {
        ManagedBroker shared = running;
        if (shared != null) {
          run(base, begin(shared, description), ManagedBroker.Test::endAndReset);
          return;
        }
        ManagedBroker own = ManagedBroker.open(declaration, AssumptionViolatedException.class);
        running = own;
        try {
          if (description.isSuite()) {
            try (AutoCloseable closing = own::close) {
              base.evaluate();
            }
          } else {
            run(base, begin(own, description), ManagedBroker.Test::endAndClose);
          }
        } finally {
          running = null;
        }
      }
    };
  }

  @Override
  public Broker broker() {
    return running().broker();
  }

  @Override
  public Admin admin(String... config) {
    return running().admin(config);
  }

  @Override
  public <K, V> Producer<K, V> producer(Class<K> keyType, Class<V> valueType, String... config) {
    return running().producer(keyType, valueType, config);
  }

  @Override
  public <K, V> Consumer<K, V> consumer(Class<K> keyType, Class<V> valueType, String... config) {
    return running().consumer(keyType, valueType, config);
  }

  private static ManagedBroker.Test begin(ManagedBroker kafka, Description test) {
    Class<?> testClass = Objects.requireNonNullElse(test.getTestClass(), Description.class);
    ManagedBroker.Test begun = kafka.beginTest(testClass, String.valueOf(test.getMethodName()));
    if (expectsExceptions(testClass)) {
      begun.mayStillPass();
    }
    return begun;
  }

  // If that rule is around ours, it drops the exception that it expects with all that was added.
  private static boolean expectsExceptions(Class<?> testClass) {
    return Stream.<Class<?>>iterate(testClass, Objects::nonNull, Class::getSuperclass)
        .flatMap(type -> Stream.of(type.getDeclaredFields()))
        .anyMatch(field -> field.getType() == ExpectedException.class);
  }

  private static void run(
      Statement base,
      ManagedBroker.Test test,
      java.util.function.Consumer<ManagedBroker.Test> ending)
      throws Throwable {
    try {
      base.evaluate();
    } catch (MultipleFailureException several) {
      test.failed(several.getFailures().get(0));
      throw several;
    } catch (Throwable failure) {
      test.failed(failure);
      throw failure;
    } finally {
      ending.accept(test);
    }
  }

  private ManagedBroker running() {
    ManagedBroker now = running;
    if (now == null) {
      throw new IllegalStateException(
          "No broker is running. The rule must be in a public field with @Rule or @ClassRule.");
    }
    return now;
  }
}
