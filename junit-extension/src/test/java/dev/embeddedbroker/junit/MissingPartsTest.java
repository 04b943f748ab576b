package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** What a user is told whose machine or class path lacks something. Each case is a JVM. */
@Isolated("Looks at every thread of the JVM")
class MissingPartsTest {
  @Test
  void embeddedTargetNeedsNoSpringOrTestcontainersAndOtherTargetsNameIt() throws Exception {
    assertThat(runWithout("testcontainers|spring", Child.class, "embedded", "testcontainers"))
        .containsExactly(
            "passed",
            "embeddedbroker.target is testcontainers, which needs the test dependency org.testcontainers:testcontainers-kafka");
  }

  @Test
  void springTestNeedsNoSpringKafka() throws Exception {
    assertThat(runWithout("spring-kafka", SpringChild.class, "embedded")).containsExactly("passed");
  }

  private static List<String> runWithout(String jars, Class<?> test, String... targets)
      throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                Child.class.getName(),
                test.getName()));
    command.addAll(List.of(targets));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder
        .environment()
        .put(
            "CLASSPATH",
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !new File(entry).getName().matches("(" + jars + ").*\\.jar"))
                .collect(Collectors.joining(File.pathSeparator)));
    Process child = builder.start();
    try {
      assertThat(child.waitFor(2, TimeUnit.MINUTES)).isTrue();
      return child.inputReader().lines().toList();
    } finally {
      child.destroyForcibly();
    }
  }

  @SpringJUnitConfig(SpringRuns.NoBeans.class)
  static class SpringChild extends Child {
    @Autowired Broker bean;

    @AfterEach
    void isTheBean(Broker broker) {
      assertThat(broker).isSameAs(bean);
    }
  }

  @EmbeddedBroker(topics = "orders")
  static class Child {
    @Test
    void test(Broker broker) {
      assertThat(broker.topic("orders").exists()).isTrue();
    }

    public static void main(String[] args) {
      for (String target : List.of(args).subList(1, args.length)) {
        EngineTestKit.engine("junit-jupiter")
            .configurationParameter("embeddedbroker.target", target)
            .selectors(DiscoverySelectors.selectClass(args[0]))
            .execute()
            .testEvents()
            .finished()
            .stream()
            .map(event -> event.getRequiredPayload(TestExecutionResult.class).getThrowable())
            .forEach(
                failure -> System.out.println(failure.map(Throwable::getMessage).orElse("passed")));
      }
    }
  }
}
