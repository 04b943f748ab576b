package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * What the annotation and the registered extension share: when a broker starts and where it is
 * injected, and when it reports. JUnit's stores end everything, so there is no callback for that.
 */
abstract class BrokerCallbacks
    implements BeforeAllCallback,
        BeforeEachCallback,
        AfterTestExecutionCallback,
        AfterEachCallback,
        AfterAllCallback,
        InvocationInterceptor,
        ParameterResolver {
  /** The declaration that applies to a test or class, if this extension has one for it. */
  abstract Optional<Site> site(ExtensionContext context);

  /** Whether this extension's broker is the one that fields and parameters get. */
  abstract boolean injects(ExtensionContext context);

  /** Opens the broker that {@code owner} will close. */
  Broker open(BuilderHooks declaration, ExtensionContext owner) {
    return Stores.target(owner).open(declaration, new Tenant(owner.getUniqueId()));
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    site(context)
        .ifPresent(
            site -> {
              if (site.scope() == Scope.CLASS) {
                broker(context, "The class");
              }
              if (injects(context)) {
                injector(context).injectStaticFields();
                // The one instance of a PER_CLASS test may use the class's broker in @BeforeAll.
                if (site.scope() == Scope.CLASS) {
                  context.getTestInstance().ifPresent(injector(context)::injectFields);
                }
              }
            });
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    Broker broker = broker(context, "The test");
    // A store that is closing cannot be read.
    FailureReports reports = Stores.reports(context);
    Stores.endWith(context, TestHooks.of(broker).idle().beginTest()::run);
    // Left early, so it runs late: after this test's producers have sent what they held.
    Stores.endWith(context, () -> reports.verify(broker));
    if (injects(context)) {
      Stores.noteBrokerOfTest(context, broker);
      context.getRequiredTestInstances().getAllInstances().forEach(injector(context)::injectFields);
    }
  }

  /** Comes before the test's own clean-up, which would change what there is to see. */
  @Override
  public void afterTestExecution(ExtensionContext context) {
    reportFailure(context);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    reportFailure(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    reportFailure(context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> invocation, DynamicTestInvocationContext test, ExtensionContext context)
      throws Throwable {
    try {
      invocation.proceed();
    } catch (Throwable failure) {
      ExtensionContext factory = context;
      while (factory.getTestMethod().isEmpty()) {
        factory = factory.getParent().orElseThrow();
      }
      started(factory).ifPresent(broker -> attach(failure, broker, context));
      throw failure;
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return InjectionPoint.of(parameter).isOurs()
        && injects(context)
        && !TestArguments.supply(parameter, context);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return injector(context).valueFor(InjectionPoint.of(parameter));
  }

  /** The one way to a broker from every callback: the first to ask starts it. */
  Broker broker(ExtensionContext context, String asker) {
    Site site =
        site(context)
            .orElseThrow(
                () -> new ExtensionConfigurationException(asker + " has no @EmbeddedBroker"));
    if (site.scope() == Scope.TEST && !isOneTest(context)) {
      throw new ExtensionConfigurationException(
          asker
              + " outlives a test, but "
              + site.name()
              + " gives each test a broker of its own."
              + " Use an instance field or a parameter of a test or @BeforeEach method, or set the scope to CLASS.");
    }
    ExtensionContext owner = site.scope() == Scope.CLASS ? site.context() : context;
    return Stores.lease(owner, this)
        .get(
            Broker.class,
            () -> {
              try {
                return open(site.declaration().get(), owner);
              } catch (IllegalArgumentException e) {
                throw new ExtensionConfigurationException(site.name() + ": " + e.getMessage(), e);
              }
            });
  }

  /** The broker of a test or class, if it has been started. */
  Optional<Broker> started(ExtensionContext context) {
    try {
      return site(context)
          .map(site -> site.scope() == Scope.CLASS ? site.context() : context)
          .flatMap(owner -> Stores.lease(owner, this).peek(Broker.class));
    } catch (ExtensionConfigurationException alreadyTheFailure) {
      return Optional.empty();
    }
  }

  private void reportFailure(ExtensionContext context) {
    context
        .getExecutionException()
        .ifPresent(
            failure -> started(context).ifPresent(broker -> attach(failure, broker, context)));
  }

  private static void attach(Throwable failure, Broker broker, ExtensionContext context) {
    // A mistake in a declaration says all there is to say, and the test has not run.
    if (!(failure instanceof ExtensionConfigurationException
        || failure instanceof ParameterResolutionException)) {
      Stores.reports(context).attach(failure, broker);
    }
  }

  /** The factory of a parameterized test's arguments runs once for all of its invocations. */
  static boolean isOneTest(ExtensionContext context) {
    return context.getTestMethod().isPresent()
        && !context.getUniqueId().matches(".*/\\[test-template:[^/]*]");
  }

  String resolvePlaceholders(ExtensionContext context, String text) {
    return text;
  }

  Injector injector(ExtensionContext context) {
    return new Injector(
        context, asker -> broker(context, asker), text -> resolvePlaceholders(context, text));
  }

  /** A declaration, what errors call it, and the context in which it was made. */
  record Site(
      String name, Supplier<BuilderHooks> declaration, Scope scope, ExtensionContext context) {}
}
