package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.internal.Targets;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.opentest4j.TestAbortedException;

/**
 * All that we keep in JUnit's stores, in the spellings that JUnit 5.10 to 6 share. A store closes
 * its values last in, first out, so clients end before their broker.
 */
@SuppressWarnings("deprecation")
final class Stores {
  private static final Namespace NAMESPACE = Namespace.create(Stores.class);

  private Stores() {}

  /** The target of this run of tests. */
  static Target target(ExtensionContext context) {
    ExtensionContext root = context.getRoot();
    return root.getStore(NAMESPACE)
        .getOrComputeIfAbsent(Target.class, key -> new Lease(), Lease.class)
        .get(Target.class, () -> Targets.chosenBy(settings(root), TestAbortedException::new));
  }

  static TargetSettings settings(ExtensionContext context) {
    return new TargetSettings(context::getConfigurationParameter, System::getenv);
  }

  static FailureReports reports(ExtensionContext context) {
    ExtensionContext named = context;
    while (named.getTestClass().isEmpty()) {
      named = named.getParent().orElseThrow();
    }
    TestName test =
        new TestName(
            named.getRequiredTestClass(),
            named.getTestMethod().map(Method::getName).orElse(""),
            context.getUniqueId());
    return keep(
        context,
        FailureReports.class,
        () ->
            new FailureReports(
                test,
                settings(context),
                text -> context.publishReportEntry("embedded-broker", text)));
  }

  /**
   * The place of a holder's resource, such as an extension's broker, in the context that will close
   * it.
   */
  static Lease lease(ExtensionContext owner, Object holder) {
    // Look-ups fall through to parents, so the key names the owner.
    return owner
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(
            List.of(owner.getUniqueId(), holder), key -> new Lease(), Lease.class);
  }

  /** A value that needs no closing, made once for this very context. */
  static <T> T keep(ExtensionContext owner, Class<T> type, Supplier<T> maker) {
    return owner
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(List.of(owner.getUniqueId(), type), key -> maker.get(), type);
  }

  static <T> Optional<T> kept(ExtensionContext owner, Class<T> type) {
    return Optional.ofNullable(
        owner.getStore(NAMESPACE).get(List.of(owner.getUniqueId(), type), type));
  }

  /** The fields that hold something of ours now, anywhere in this run. */
  static Map<Injector.Slot, Injector.Filling> filledFields(ExtensionContext context) {
    return keep(
            context.getRoot(),
            FilledFields.class,
            () -> new FilledFields(new ConcurrentHashMap<>()))
        .filled();
  }

  static void endWith(ExtensionContext context, AutoCloseable ending) {
    Lease lease = new Lease();
    lease.get(AutoCloseable.class, () -> ending);
    context.getStore(NAMESPACE).put(lease, lease);
  }

  /** Notes a registered extension, and returns the outermost class that it has been called for. */
  static Optional<ExtensionContext> register(
      ExtensionContext context, EmbeddedBrokerExtension extension) {
    Store store = context.getStore(NAMESPACE);
    store.getOrComputeIfAbsent(EmbeddedBrokerExtension.class, key -> extension);
    // Wrapped, because a context is itself closeable and the store would close it.
    Home home =
        context.getTestMethod().isPresent()
            ? store.get(extension, Home.class)
            : store.getOrComputeIfAbsent(extension, key -> new Home(context), Home.class);
    return Optional.ofNullable(home).map(Home::context);
  }

  static @Nullable Object firstRegistered(ExtensionContext context) {
    return context.getStore(NAMESPACE).get(EmbeddedBrokerExtension.class);
  }

  /** The first that is noted counts. */
  static void noteBrokerOfTest(ExtensionContext test, Broker broker) {
    keep(test, BrokerOfTest.class, () -> new BrokerOfTest(broker));
  }

  static Optional<Broker> brokerOfTest(ExtensionContext test) {
    return kept(test, BrokerOfTest.class).map(BrokerOfTest::broker);
  }

  /** Wrapped, because the store would close a broker. */
  private record BrokerOfTest(Broker broker) {}

  private record FilledFields(Map<Injector.Slot, Injector.Filling> filled) {}

  private record Home(ExtensionContext context) {}

  /**
   * A resource that is opened once, on first use, and closed with its store. It is opened outside
   * the store, which would throw a failure to open a second time when it closes.
   */
  static final class Lease implements Store.CloseableResource, AutoCloseable {
    private @Nullable AutoCloseable resource;

    synchronized <T extends AutoCloseable> T get(Class<T> type, Supplier<T> opener) {
      if (resource == null) {
        resource = opener.get();
      }
      return type.cast(resource);
    }

    synchronized <T extends AutoCloseable> Optional<T> peek(Class<T> type) {
      return Optional.ofNullable(type.cast(resource));
    }

    @Override
    public synchronized void close() throws Exception {
      AutoCloseable open = resource;
      resource = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
