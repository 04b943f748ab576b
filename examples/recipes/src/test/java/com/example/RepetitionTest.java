package com.example;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.ClassNameFilter.excludeClassNamePatterns;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Shows that no recipe is flaky: {@code mvn test -Drepeat=100}. */
@EnabledIfSystemProperty(named = "repeat", matches = "\\d+")
class RepetitionTest {
  @Test
  void everyRecipePassesEveryTime() {
    var recipes =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(selectPackage("com.example"))
            .filters(excludeClassNamePatterns(RepetitionTest.class.getName()))
            .build();
    for (int round = 1; round <= Integer.getInteger("repeat"); round++) {
      var listener = new SummaryGeneratingListener();
      LauncherFactory.create().execute(recipes, listener);

      for (var failure : listener.getSummary().getFailures()) {
        String recipe = failure.getTestIdentifier().getDisplayName();
        throw new AssertionError(recipe + " failed in round " + round, failure.getException());
      }
      assertTrue(listener.getSummary().getTestsSucceededCount() > 0);
    }
  }
}
