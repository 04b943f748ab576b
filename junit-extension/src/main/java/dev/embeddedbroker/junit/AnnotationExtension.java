package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.shared.time.SimulatedTime;
import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import dev.embeddedbroker.junit.internal.spring.BrokerProperties;
import dev.embeddedbroker.junit.internal.spring.EmbeddedKafkaAdapter;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** The extension behind {@link EmbeddedBroker}, unless an application context owns the broker. */
final class AnnotationExtension extends BrokerCallbacks {
  @Override
  Optional<Site> site(ExtensionContext context) {
    Optional<Site> site = nearest(context);
    if (site.flatMap(found -> found.context().getTestMethod()).isPresent()
        && SpringTests.runsWithSpring(context)) {
      throw new ExtensionConfigurationException(
          site.orElseThrow().name()
              + " cannot reach the application context, which Spring makes for a whole class."
              + " Put the annotation on the class, or on a @Nested class around this test.");
    }
    if (site.isEmpty()
        && FaultTestExtension.annotationOf(context).isPresent()
        && Stores.firstRegistered(context) == null
        && !hasAnAdaptersBroker(context.getRequiredTestClass())
        && !SpringTests.runsWithSpring(context)) {
      return Optional.of(new Site("@FaultTest", BuilderHooks::create, Scope.TEST, context));
    }
    return SpringTests.contextOwnsBroker(context) ? Optional.empty() : site;
  }

  @Override
  boolean injects(ExtensionContext context) {
    return site(context).isPresent();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (injects(context)) {
      super.beforeEach(context);
    }
    if (!SimulatedTime.IS_ON && FaultTestExtension.annotationOf(context).isEmpty()) {
      nearest(context)
          .filter(site -> annotationAt(site).skipIdleTime())
          .ifPresent(site -> refuseRealTime(site, context));
    }
  }

  /** A test that waits for an hour must not do that in earnest. */
  private static void refuseRealTime(Site site, ExtensionContext context) {
    if (Stores.brokerOfTest(context).orElse(null) instanceof RemoteBroker remote) {
      throw remote.embeddedOnly("skipIdleTime");
    }
    throw new ExtensionConfigurationException(
        site.name()
            + " has skipIdleTime, which needs the JUnit engine \"embedded-broker\". Add that to the engines that your build includes.");
  }

  @Override
  Broker open(BuilderHooks declaration, ExtensionContext owner) {
    if (nearest(owner).isPresent()
        && !annotationAt(site(owner).orElseThrow())
            .bootstrapServersProperty()
            .equals(BrokerProperties.BOOTSTRAP_SERVERS)) {
      throw new IllegalArgumentException(
          "bootstrapServersProperty needs a Spring test, because no system property is ever set."
              + " Take a Broker parameter and call bootstrapServers()");
    }
    return super.open(declaration, owner);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return super.supportsParameter(parameter, context)
        || (SpringTests.wantsEmbeddedKafka(parameter) && injects(context));
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (!SpringTests.wantsEmbeddedKafka(parameter)) {
      return super.resolveParameter(parameter, context);
    }
    Broker broker = broker(context, InjectionPoint.of(parameter).name());
    Site site = site(context).orElseThrow();
    // One for each broker, as it remembers the topics that were added.
    return Stores.keep(
        site.scope() == Scope.CLASS ? site.context() : context,
        Object.class,
        () -> EmbeddedKafkaAdapter.of(broker, Declaration.of(annotationAt(site))));
  }

  /** Quarkus and Micronaut run on Jupiter too, with an annotation of their own. */
  private static boolean hasAnAdaptersBroker(Class<?> testClass) {
    return Stream.of(testClass.getAnnotations())
            .anyMatch(
                each ->
                    each.annotationType()
                        .getName()
                        .matches("dev\\.embeddedbroker\\.(quarkus|micronaut)\\.EmbeddedBroker"))
        || (testClass.getEnclosingClass() != null
            && hasAnAdaptersBroker(testClass.getEnclosingClass()));
  }

  private static EmbeddedBroker annotationAt(Site site) {
    return AnnotationSupport.findAnnotation(site.context().getElement(), EmbeddedBroker.class)
        .orElseThrow();
  }

  static Optional<Site> nearest(ExtensionContext context) {
    Optional<ExtensionContext> parent = context.getParent();
    Optional<AnnotatedElement> element = context.getElement();
    // The invocations of a parameterized class or method repeat their parent's element.
    if (element.isPresent() && !element.equals(parent.flatMap(ExtensionContext::getElement))) {
      Optional<EmbeddedBroker> found =
          AnnotationSupport.findAnnotation(element, EmbeddedBroker.class);
      if (found.isPresent()) {
        return Optional.of(siteOf(found.get(), element.get(), context));
      }
    }
    return parent.flatMap(AnnotationExtension::nearest);
  }

  private static Site siteOf(
      EmbeddedBroker annotation, AnnotatedElement element, ExtensionContext context) {
    String name = "@EmbeddedBroker on " + context.getRequiredTestClass().getSimpleName();
    if (element instanceof Method method) {
      name += "." + method.getName();
      if (annotation.scope() == Scope.CLASS) {
        throw new ExtensionConfigurationException(
            name + " has the scope CLASS, so it belongs on the class");
      }
    }
    return new Site(
        name, () -> Declaration.of(annotation).toBuilder(), annotation.scope(), context);
  }
}
