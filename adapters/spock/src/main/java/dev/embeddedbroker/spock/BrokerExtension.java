package dev.embeddedbroker.spock;

import dev.embeddedbroker.kit.ManagedBroker;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.opentest4j.TestAbortedException;
import org.spockframework.runtime.extension.IAnnotationDrivenExtension;
import org.spockframework.runtime.extension.IMethodInvocation;
import org.spockframework.runtime.model.FeatureInfo;
import org.spockframework.runtime.model.SpecInfo;

/** Gives each iteration of a specification with {@link EmbeddedBroker} its broker. */
public final class BrokerExtension implements IAnnotationDrivenExtension<EmbeddedBroker> {
  private final Map<Object, ManagedBroker.Test> byInstance =
      Collections.synchronizedMap(new IdentityHashMap<>());

  @Override
  public void visitSpecAnnotation(EmbeddedBroker annotation, SpecInfo spec) {
    // Spock visits each base class too, and only the nearest annotation applies.
    for (SpecInfo below = spec.getSubSpec(); below != null; below = below.getSubSpec()) {
      if (below.getReflection().getDeclaredAnnotation(EmbeddedBroker.class) != null) {
        return;
      }
    }
    for (FeatureInfo feature : spec.getBottomSpec().getAllFeatures()) {
      feature.addIterationInterceptor(iteration -> runWithBroker(annotation, iteration));
      // Outermost, so as to see no failure that @Retry or @FailsWith takes away.
      feature.getFeatureMethod().getInterceptors().add(0, this::reportFailure);
    }
    for (SpecInfo each : spec.getBottomSpec().getSpecsTopToBottom()) {
      each.getSetupMethods().forEach(setup -> setup.addInterceptor(this::reportSkip));
    }
  }

  private void runWithBroker(EmbeddedBroker annotation, IMethodInvocation iteration)
      throws Throwable {
    Object instance = iteration.getInstance();
    ManagedBroker kafka = ManagedBroker.open(annotation, TestAbortedException.class);
    ManagedBroker.Test test =
        kafka.beginTest(instance.getClass(), iteration.getIteration().getDisplayName());
    byInstance.put(instance, test);
    try {
      kafka.inject(instance);
      iteration.proceed();
    } finally {
      byInstance.remove(instance);
      test.endAndClose();
    }
  }

  private void reportSkip(IMethodInvocation setup) throws Throwable {
    try {
      setup.proceed();
    } catch (TestAbortedException skip) {
      Objects.requireNonNull(byInstance.get(setup.getInstance())).failed(skip);
      throw skip;
    }
  }

  // Spock collects a feature's failure before the interceptor of its iteration could see it.
  private void reportFailure(IMethodInvocation feature) throws Throwable {
    try {
      feature.proceed();
    } catch (Throwable failure) {
      Objects.requireNonNull(byInstance.get(feature.getInstance())).failed(failure);
      throw failure;
    }
  }
}
