package dev.embeddedbroker.micronaut;

import dev.embeddedbroker.kit.ManagedBroker;
import dev.embeddedbroker.kit.SetupException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Checks and empties the broker after each test, and closes it after the application. */
final class BrokerExtension
    implements BeforeAllCallback,
        BeforeEachCallback,
        AfterTestExecutionCallback,
        AfterEachCallback {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(BrokerExtension.class);

  @Override
  public void beforeAll(ExtensionContext context) {
    context.getStore(NAMESPACE).put(Closing.class, new Closing(context.getRequiredTestClass()));
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    List<Object> instances = context.getRequiredTestInstances().getAllInstances();
    ManagedBroker kafka =
        instances.stream()
            .map(instance -> BrokerProperties.RUNNING.get(instance.getClass()))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow(
                () ->
                    new SetupException(
                        "@EmbeddedBroker from micronaut-adapter needs @MicronautTest on the class"));
    instances.forEach(kafka::inject);
    context
        .getStore(NAMESPACE)
        .put(
            ManagedBroker.Test.class,
            kafka.beginTest(
                context.getRequiredTestClass(), context.getRequiredTestMethod().getName()));
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    testOf(context).ifPresent(test -> context.getExecutionException().ifPresent(test::failed));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    afterTestExecution(context);
    testOf(context).ifPresent(ManagedBroker.Test::endAndReset);
  }

  private static Optional<ManagedBroker.Test> testOf(ExtensionContext context) {
    return Optional.ofNullable(
        context.getStore(NAMESPACE).get(ManagedBroker.Test.class, ManagedBroker.Test.class));
  }

  /** A store closes after every callback, so after Micronaut has stopped the application. */
  @SuppressWarnings("deprecation") // JUnit before 5.13 closes only its own interface.
  private record Closing(Class<?> testClass)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      Optional.ofNullable(BrokerProperties.RUNNING.remove(testClass))
          .ifPresent(ManagedBroker::close);
    }
  }
}
