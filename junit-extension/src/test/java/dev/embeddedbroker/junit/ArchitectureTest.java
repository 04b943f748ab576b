package dev.embeddedbroker.junit;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.ANNOTATIONS;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.embeddedbroker.kit.TestBroker;
import java.net.URL;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private final JavaClasses classes =
      new ClassFileImporter()
          .importUrls(List.of(locationOf(EmbeddedBroker.class), locationOf(TestBroker.class)));

  @Test
  void noPackagesImportEachOtherInACycle() {
    slices()
        .matching("dev.embeddedbroker.(*).internal.(*)..")
        .should()
        .beFreeOfCycles()
        .check(classes);
    noClasses()
        .that()
        .resideInAPackage("dev.embeddedbroker.junit.internal..")
        .should()
        .dependOnClassesThat(resideInAPackage("dev.embeddedbroker.junit").and(not(ANNOTATIONS)))
        .check(classes);
  }

  @Test
  void kitKnowsNoFramework() {
    noClasses()
        .that()
        .resideInAPackage("dev.embeddedbroker.kit..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.junit..",
            "org.opentest4j..",
            "org.springframework..",
            "dev.embeddedbroker.junit..")
        .check(classes);
  }

  @Test
  void springSupportWorksWithoutJupiter() {
    noClasses()
        .that()
        .resideInAPackage("..junit.internal.spring")
        .and()
        .doNotHaveSimpleName("JupiterContexts")
        .or()
        .haveSimpleName("SpringTestListener")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.junit..", "org.opentest4j..")
        .check(classes);
  }

  private static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
