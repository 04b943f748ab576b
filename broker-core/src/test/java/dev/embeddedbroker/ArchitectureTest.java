package dev.embeddedbroker;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "dev.embeddedbroker";
  private static final List<String> ROOMS_FROM_THE_TOP =
      List.of(
          "runtime",
          "application",
          "handle",
          "loop",
          "page",
          "report",
          "history",
          "net",
          "intercept",
          "fault",
          "progress",
          "api",
          "fetch",
          "txn",
          "group",
          "security",
          "cluster",
          "log",
          "journal",
          "config",
          "protocol",
          "time",
          "logging",
          "shared.wait",
          "shared.handle",
          "hooks",
          "shared.fixture",
          "shared.time",
          "shared.text");

  private static JavaClasses classes;

  @BeforeAll
  static void importMainClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .importUrl(Broker.class.getProtectionDomain().getCodeSource().getLocation());
  }

  @Test
  void everyInternalClassIsInARoom() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + ".internal..")
        .should()
        .resideOutsideOfPackages(packages(ROOMS_FROM_THE_TOP))
        .check(classes);
  }

  @Test
  void roomImportsOnlyRoomsBelowIt() {
    for (int i = 1; i < ROOMS_FROM_THE_TOP.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(ROOMS_FROM_THE_TOP.subList(i, i + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ROOMS_FROM_THE_TOP.subList(0, i)))
          .allowEmptyShould(true)
          .check(classes);
    }
  }

  @Test
  void partsOfSecurityDoNotDependOnEachOtherInACycle() {
    slices().matching(ROOT + ".internal.security.(*)..").should().beFreeOfCycles().check(classes);
    noClasses()
        .that()
        .resideInAPackage(ROOT + ".internal.security.*..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(ROOT + ".internal.security")
        .check(classes);
  }

  @Test
  void onlyNetImportsNetty() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + ".internal.net..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.netty..")
        .check(classes);
  }

  @Test
  void publicApiKnowsNothingThatIsRelocated() {
    noClasses()
        .that()
        .resideInAPackage(ROOT)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.kafka..", "com.google..")
        .check(classes);
  }

  @Test
  void builderIsThePublicApisOnlyWayIntoTheRooms() {
    noClasses()
        .that()
        .resideInAPackage(ROOT)
        .and()
        .doNotHaveFullyQualifiedName(Broker.class.getName())
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(ROOMS_FROM_THE_TOP))
        .check(classes);
  }

  @Test
  void brokerLeavesTheJvmAsItFoundIt() {
    fields().that().areStatic().should().beFinal().check(classes);
    noClasses()
        .should()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(System.class, "setProperty", String.class, String.class)
        .orShould()
        .callMethod(Runtime.class, "addShutdownHook", Thread.class)
        .orShould()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .check(classes);
  }

  @Test
  void nothingLogsThroughTheFactoryThatShadingSilences() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveFullyQualifiedName("org.slf4j.LoggerFactory")
        .check(classes);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(classes.stream().map(each -> each.getPackage()).distinct())
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
  }

  private static String[] packages(List<String> rooms) {
    return rooms.stream().map(room -> ROOT + ".internal." + room + "..").toArray(String[]::new);
  }
}
