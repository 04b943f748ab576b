package dev.embeddedbroker.search.internal.store;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.verdict.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the {@link Memory} of one test in a text file, which may be deleted at any time. */
public record Store(Path file) {
  private static final String VERSION = "version 1";
  private static final String FAILED = "failed ";
  private static final String STEP = "step ";
  private static final String TRIED = "tried ";
  private static final int MOST_TRIED = 100_000;

  /** A file that is missing, damaged or of a later version holds nothing. */
  public Memory read() {
    try {
      List<String> lines = Files.readAllLines(file);
      if (lines.indexOf(VERSION) != 0) {
        return Memory.NONE;
      }
      return new Memory(
          after(FAILED, lines).map(Schedule::parse).findFirst().orElse(Schedule.NO_FAULT),
          after(STEP, lines).map(Step::parse).toList(),
          after(TRIED, lines)
              .map(Schedule::parse)
              .collect(Collectors.toCollection(LinkedHashSet::new)));
    } catch (IOException | IllegalArgumentException unreadable) {
      return Memory.NONE;
    }
  }

  /** Replaces the file whole, so that a search which is killed leaves the last one. */
  public void write(Memory memory) throws IOException {
    List<String> lines = new ArrayList<>(List.of(VERSION));
    if (!memory.failing().isEmpty()) {
      lines.add(FAILED + memory.failing());
      memory.order().forEach(step -> lines.add(STEP + step));
    }
    memory.tried().stream()
        .skip(Math.max(0, memory.tried().size() - MOST_TRIED))
        .forEach(schedule -> lines.add(TRIED + schedule));
    Path folder = Files.createDirectories(file.toAbsolutePath().getParent());
    Path draft = Files.write(folder.resolve(UUID.randomUUID() + ".tmp"), lines);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static Stream<String> after(String word, List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(word))
        .map(line -> line.substring(word.length()));
  }
}
