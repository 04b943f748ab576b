package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Nothing is advertised that is not compared. Each case itself proves the versions it declares. */
class WireCoverageTest {
  @Test
  void everyAdvertisedVersionHasACase() {
    Map<Api, Set<Integer>> uncovered = new EnumMap<>(Api.class);
    for (Api api : Api.values()) {
      var range = Advertised.EMBEDDED.find(api.key());
      if (range != null) {
        uncovered.put(
            api,
            IntStream.rangeClosed(range.minVersion(), range.maxVersion())
                .boxed()
                .collect(Collectors.toCollection(TreeSet::new)));
      }
    }
    assertThat(uncovered).hasSameSizeAs(Advertised.EMBEDDED);
    cases()
        .forEach(
            declared ->
                Advertised.versionsOf(declared)
                    .forEach(version -> uncovered.get(declared.value()).remove(version)));
    uncovered.values().removeIf(Set::isEmpty);
    assertThat(uncovered).as("Advertised versions that no @WireCase compares").isEmpty();
  }

  @Test
  void everyAcceptedDifferenceHasACaseThatShowsIt() {
    AcceptedDifferences.requireShown(
        cases().flatMap(declared -> Stream.of(declared.shows())).toList());
  }

  private static Stream<WireCase> cases() {
    return ReflectionSupport.findAllClassesInPackage(
            WireCase.class.getPackageName(),
            type -> !AnnotationSupport.isAnnotated(type, Disabled.class),
            name -> name.endsWith("Test"))
        .stream()
        .flatMap(
            type ->
                AnnotationSupport.findAnnotatedMethods(
                    type, WireCase.class, HierarchyTraversalMode.TOP_DOWN)
                    .stream())
        .filter(method -> !method.isAnnotationPresent(Disabled.class))
        .map(method -> method.getAnnotation(WireCase.class));
  }
}
