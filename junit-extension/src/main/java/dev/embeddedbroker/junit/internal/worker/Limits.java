package dev.embeddedbroker.junit.internal.worker;

import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;

/** How long a test in a worker may take, in simulated and in real time. */
final class Limits {
  static final String TIMEOUT_MODE = "junit.jupiter.execution.timeout.mode";

  private static final Duration REAL_TIME_OF_A_RUN = Duration.ofMinutes(10);
  private static final Pattern JUPITERS_DURATION = Pattern.compile("(\\d+) ?(ns|μs|ms|s|m|h|d)?");
  private static final List<String> UNITS = List.of("ns", "μs", "ms", "s", "m", "h", "d");

  private final Map<String, String> parameters;
  private final Duration simulated;

  Limits(Map<String, String> parameters) {
    this.parameters = parameters;
    String hours =
        new TargetSettings(name -> Optional.ofNullable(parameters.get(name)), System::getenv)
            .get("worker.hours")
            .orElse("24");
    if (!hours.matches("[1-9]\\d{0,5}")) {
      throw new IllegalArgumentException(
          "embeddedbroker.worker.hours is \""
              + hours
              + "\", but must be a whole number from 1 to 999999");
    }
    simulated = Duration.ofHours(Long.parseLong(hours));
  }

  Duration simulated() {
    return simulated;
  }

  /** The test's own time-out, as Jupiter would find it. A run of a search always has one. */
  Optional<Duration> real(TestIdentifier test, boolean isRun) {
    if (WorkerCommand.isDebugged()) {
      return Optional.empty();
    }
    Optional<Duration> own =
        "disabled".equalsIgnoreCase(parameters.get(TIMEOUT_MODE))
            ? Optional.empty()
            : declared(test).or(this::configured);
    return own.or(() -> isRun ? Optional.of(REAL_TIME_OF_A_RUN) : Optional.empty());
  }

  private static Optional<Duration> declared(TestIdentifier test) {
    if (!(test.getSource().orElse(null) instanceof MethodSource source)) {
      return Optional.empty();
    }
    Optional<Timeout> timeout =
        AnnotationSupport.findAnnotation(source.getJavaMethod(), Timeout.class);
    for (Class<?> type = source.getJavaClass();
        timeout.isEmpty() && type != null;
        type = type.getEnclosingClass()) {
      timeout = AnnotationSupport.findAnnotation(type, Timeout.class);
    }
    return timeout.map(found -> Duration.of(found.value(), found.unit().toChronoUnit()));
  }

  private Optional<Duration> configured() {
    return Stream.of("test.method.default", "testable.method.default", "default")
        .map(
            name ->
                JUPITERS_DURATION.matcher(
                    parameters
                        .getOrDefault("junit.jupiter.execution.timeout." + name, "")
                        .strip()
                        .toLowerCase(Locale.ROOT)))
        .filter(Matcher::matches)
        .findFirst()
        .map(
            found ->
                Duration.of(
                    Long.parseLong(found.group(1)),
                    TimeUnit.values()[
                        UNITS.indexOf(Objects.requireNonNullElse(found.group(2), "s"))]
                        .toChronoUnit()));
  }
}
