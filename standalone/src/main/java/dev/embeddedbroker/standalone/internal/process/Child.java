package dev.embeddedbroker.standalone.internal.process;

import dev.embeddedbroker.internal.shared.time.Deadline;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process, and all that it starts. None of them outlives it or this JVM. */
public final class Child implements AutoCloseable {
  // Inherited, so it marks even a process whose parent has gone.
  private static final String MARK = "EMBEDDEDBROKER_PROCESS";
  private static final Set<Child> RUNNING = ConcurrentHashMap.newKeySet();
  private static final long DYING_SECONDS = 5;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Child::close)));
  }

  private final Process process;
  private final String mark;
  private final Instant notBefore = Instant.now().minusSeconds(DYING_SECONDS);

  private Child(Process process, String mark) {
    this.process = process;
    this.mark = mark;
  }

  public static Child start(ProcessBuilder builder, Map<String, String> variables)
      throws IOException {
    String mark = UUID.randomUUID().toString();
    builder.environment().putAll(variables);
    builder.environment().put(MARK, mark);
    Child child = new Child(builder.start(), mark);
    RUNNING.add(child);
    return child;
  }

  public Process process() {
    return process;
  }

  /** Kills them, with no chance to clean up. */
  @Override
  public void close() {
    List<ProcessHandle> family =
        Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
    Deadline deadline = new Deadline(Duration.ofSeconds(DYING_SECONDS));
    do {
      family.forEach(ProcessHandle::destroyForcibly);
      family = ProcessHandle.allProcesses().filter(this::isMarked).toList();
    } while (!family.isEmpty() && !deadline.hasPassed());
    process.onExit().completeOnTimeout(process, DYING_SECONDS, TimeUnit.SECONDS).join();
    RUNNING.remove(this);
  }

  // Only Linux tells. Elsewhere, a process that has left the tree is missed.
  private boolean isMarked(ProcessHandle other) {
    try {
      return other.info().startInstant().filter(notBefore::isBefore).isPresent()
          && Files.readString(
                  Path.of("/proc", Long.toString(other.pid()), "environ"),
                  StandardCharsets.ISO_8859_1)
              .contains(MARK + "=" + mark);
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }
}
