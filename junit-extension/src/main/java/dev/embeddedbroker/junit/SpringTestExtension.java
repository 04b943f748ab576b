package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import dev.embeddedbroker.junit.internal.inject.InjectionPoint;
import dev.embeddedbroker.junit.internal.inject.Injector;
import dev.embeddedbroker.junit.internal.spring.ClassRun;
import dev.embeddedbroker.junit.internal.spring.ContextBroker;
import dev.embeddedbroker.junit.internal.spring.SpringContexts;
import dev.embeddedbroker.junit.internal.spring.SpringTests;
import dev.embeddedbroker.junit.internal.spring.Turns;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/**
 * The extension behind {@link EmbeddedBroker} where an application context owns the broker. It does
 * nothing in other tests, and loads no Spring class there.
 *
 * <p>Spring's callbacks run before or after ours, as the annotations are ordered, and may replace
 * the context. So a test or class begins only when all of them are done.
 */
final class SpringTestExtension extends BrokerCallbacks
    implements ExecutionCondition, BeforeTestExecutionCallback {

  @Override
  Optional<Site> site(ExtensionContext context) {
    return SpringTests.contextOwnsBroker(context)
        ? AnnotationExtension.nearest(context)
        : Optional.empty();
  }

  @Override
  boolean injects(ExtensionContext context) {
    return site(context).isPresent();
  }

  /** No callback is earlier, and Spring may load the context in its first. */
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    try {
      announce(context);
      return ConditionEvaluationResult.enabled("The target can run it");
    } catch (TestAbortedException cannot) {
      return ConditionEvaluationResult.disabled(cannot.getMessage());
    }
  }

  /** Conditions can be switched off. */
  @Override
  public void beforeAll(ExtensionContext context) {
    announce(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {}

  @Override
  public void interceptBeforeAllMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    if (injects(context)) {
      broker(context, "The class");
      injectStaticFields(context);
      if (site(context).orElseThrow().scope() == Scope.CLASS) {
        context.getTestInstance().ifPresent(injectorFor(context)::injectFields);
      }
    }
    invocation.proceed();
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    beforeTestExecution(context);
    invocation.proceed();
  }

  @Override
  public void beforeTestExecution(ExtensionContext context) {
    if (injects(context)) {
      broker(context, "The test");
      classesAround(context).forEach(this::injectStaticFields);
      context
          .getRequiredTestInstances()
          .getAllInstances()
          .forEach(injectorFor(context)::injectFields);
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return (InjectionPoint.of(parameter).isOurs() || SpringTests.wantsEmbeddedKafka(parameter))
        && injects(context)
        && !SpringContexts.resolves(parameter, context);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return SpringTests.wantsEmbeddedKafka(parameter)
        ? SpringContexts.bean(context, parameter.getParameter().getType())
        : super.resolveParameter(parameter, context);
  }

  /** The first to ask waits for the turn, which ends with the test or class. */
  @Override
  Broker broker(ExtensionContext context, String asker) {
    // After @DirtiesContext has closed the test's context, Spring would load another.
    Optional<Broker> started = started(context);
    if (started.isPresent()) {
      return started.get();
    }
    ContextBroker shared = SpringContexts.brokerOf(context);
    ExtensionContext home = site(context).orElseThrow().context();
    Stores.lease(home, shared).get(AutoCloseable.class, () -> shared.beginClass(tenantOf(home)));
    if (context.getTestMethod().isPresent()) {
      Stores.endWith(
          context,
          shared.beginTest(
              new Tenant(context.getUniqueId()),
              FailureReports.verifier(shared.broker(), context)));
      Stores.keep(context, Turn.class, () -> new Turn(shared.broker()));
    }
    return shared.broker();
  }

  @Override
  Optional<Broker> started(ExtensionContext context) {
    return Stores.kept(context, Turn.class).map(Turn::broker);
  }

  /** Tells Spring's side which target a class runs on. */
  private void announce(ExtensionContext context) {
    if (context.getTestMethod().isPresent()
        || !SpringTests.contextOwnsBroker(context)
        || Stores.kept(context, Tenant.class).isPresent()) {
      return;
    }
    tenantOf(context);
    List<ExtensionContext> classes = classesAround(context);
    ExtensionContext outermost = classes.isEmpty() ? context : classes.get(classes.size() - 1);
    ExtensionContext root = context.getRoot();
    Target target = Stores.target(context);
    String targetName =
        new TargetSettings(root::getConfigurationParameter, System::getenv).target();
    if (ClassRun.isReal(targetName)) {
      // Contexts of one application have the same groups. And one that waited for a topic or a
      // container while it loaded would hold the lock on Spring's cache against the one that has
      // it.
      Stores.keep(root, Turns.class, Turns::new)
          .take(tenantOf(outermost))
          .ifPresent(release -> Stores.endWith(outermost, release::run));
    }
    ClassRun run =
        ClassRun.begin(context.getRequiredTestClass(), target, targetName, tenantOf(outermost));
    Stores.endWith(outermost, run);
    run.requireSupport();
  }

  /** The classes that have a broker, from the innermost outwards. */
  private List<ExtensionContext> classesAround(ExtensionContext context) {
    return Stream.iterate(context, Objects::nonNull, each -> each.getParent().orElse(null))
        .filter(each -> each.getTestMethod().isEmpty() && injects(each))
        .toList();
  }

  /** Made on the class's own thread, which its tests need not run on. */
  private static Tenant tenantOf(ExtensionContext testClass) {
    return Stores.keep(testClass, Tenant.class, () -> new Tenant(testClass.getUniqueId()));
  }

  private void injectStaticFields(ExtensionContext testClass) {
    injectorFor(testClass)
        .injectStaticFields(testClass.getRequiredTestClass(), Stores.staticFields(testClass));
  }

  private Injector injectorFor(ExtensionContext context) {
    return new Injector(asker -> broker(context, asker), ending -> Stores.endWith(context, ending));
  }

  /** Wrapped, because the store would close a broker. */
  private record Turn(Broker broker) {}
}
