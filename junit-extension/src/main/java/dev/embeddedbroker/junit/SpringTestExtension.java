package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import dev.embeddedbroker.junit.internal.spring.ClassRun;
import dev.embeddedbroker.junit.internal.spring.JupiterContexts;
import dev.embeddedbroker.junit.internal.spring.SpringContexts;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.kit.internal.shared.Turns;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.opentest4j.TestAbortedException;

/**
 * The extension behind {@link EmbeddedBroker} where an application context owns the broker. It does
 * nothing in other tests, and loads no Spring class there.
 *
 * <p>Spring's callbacks run before or after ours, as the annotations are ordered, and may replace
 * the context. So a test or class begins only when all of them are done.
 */
final class SpringTestExtension extends BrokerCallbacks
    implements ExecutionCondition,
        BeforeTestExecutionCallback,
        TestTemplateInvocationContextProvider {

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
    // Not later: a test that waited for the turn could hold a @ResourceLock that the other class
    // needs.
    if (site(context).filter(site -> site.scope() == Scope.CLASS).isPresent()) {
      Stores.keep(
              context.getRoot(), ClassTurns.class, () -> new ClassTurns(new ConcurrentHashMap<>()))
          .byContext()
          .computeIfAbsent(
              SpringContexts.cacheKeyOf(context.getRequiredTestClass()), key -> new Turns())
          .take(tenantOf(context))
          .ifPresent(release -> Stores.endWith(context, release::run));
    }
  }

  /** No other callback comes before a {@code @MethodSource}, which may read static fields. */
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    classesAround(context).forEach(testClass -> injector(testClass).injectStaticFields());
    return false;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    return Stream.empty();
  }

  @Override
  String resolvePlaceholders(ExtensionContext context, String text) {
    return JupiterContexts.resolvePlaceholders(context, text);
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
      // Only a field that wants the broker loads the context: people start their stubs in this
      // method.
      injector(context).injectStaticFields();
      if (context.getTestInstance().isPresent()
          || JupiterContexts.autowires(method.getExecutable())) {
        // The context is loaded, and the method may send through its beans.
        broker(context, "The class");
      }
      if (site(context).orElseThrow().scope() == Scope.CLASS) {
        context.getTestInstance().ifPresent(injector(context)::injectFields);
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
      classesAround(context).forEach(testClass -> injector(testClass).injectStaticFields());
      context.getRequiredTestInstances().getAllInstances().forEach(injector(context)::injectFields);
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return (InjectionPoint.of(parameter).isOurs() || SpringTests.wantsEmbeddedKafka(parameter))
        && injects(context)
        && !JupiterContexts.resolves(parameter, context)
        && !TestArguments.supply(parameter, context);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return SpringTests.wantsEmbeddedKafka(parameter)
        ? JupiterContexts.bean(context, parameter.getParameter().getType())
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
    SharedBroker shared = JupiterContexts.bean(context, SharedBroker.class);
    Site site = site(context).orElseThrow();
    boolean keepsRecords = site.scope() == Scope.CLASS;
    Stores.lease(site.context(), shared)
        .get(
            AutoCloseable.class,
            () -> {
              AutoCloseable schemas = shared.beginClass()::run;
              return () -> {
                try (schemas) {
                  if (keepsRecords) {
                    shared.endClass();
                  }
                }
              };
            });
    if (!isOneTest(context)) {
      shared.awaitReady();
    } else {
      // Before the fixtures, which are for the instance to read. A real target skips the search.
      if (FaultTestExtension.annotationOf(context).isPresent()
          && Stores.settings(context).isEmbedded()) {
        AutoCloseable searched = JupiterContexts.startInstances(context);
        Stores.lease(context.getParent().orElseThrow(), shared)
            .get(AutoCloseable.class, () -> searched);
      }
      SharedBroker.Turn turn =
          shared.beginTest(new Tenant(context.getUniqueId()), Stores.reports(context));
      Stores.endWith(context, keepsRecords ? turn::endAndKeepRecords : turn::endAndReset);
      Stores.noteBrokerOfTest(context, shared.broker());
    }
    return shared.broker();
  }

  @Override
  Optional<Broker> started(ExtensionContext context) {
    return injects(context) ? Stores.brokerOfTest(context) : Optional.empty();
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
    TargetSettings settings = Stores.settings(root);
    if (!settings.isEmbedded()) {
      // Contexts of one application have the same groups. And one that waited for a topic or a
      // container while it loaded would hold the lock on Spring's cache against the one that has
      // it.
      Stores.keep(root, Turns.class, Turns::new)
          .take(tenantOf(outermost))
          .ifPresent(release -> Stores.endWith(outermost, release::run));
    }
    ClassRun run =
        ClassRun.begin(context.getRequiredTestClass(), target, settings, tenantOf(outermost));
    Stores.endWith(outermost, run);
    run.requireSupport(
        Declaration.of(
            SpringContexts.annotationOf(context.getRequiredTestClass(), EmbeddedBroker.class)
                .orElseThrow()));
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

  /** By Spring's cache key, which is known before the context is loaded. */
  private record ClassTurns(Map<Object, Turns> byContext) {}
}
