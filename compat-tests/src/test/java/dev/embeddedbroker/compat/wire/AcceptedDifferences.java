package dev.embeddedbroker.compat.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one list of accepted differences. It is read from the page that users read. */
final class AcceptedDifferences {
  private static final Path PAGE = Path.of("..", "docs", "differences.md");
  private static final String HEADING = "## Accepted differences on the wire";
  private static final List<Row> ROWS = read();

  private AcceptedDifferences() {}

  static boolean include(String path, String kafka, String embedded) {
    return ROWS.stream()
        .anyMatch(
            row ->
                row.path.matcher(path).matches()
                    && row.kafka.matcher(kafka).matches()
                    && row.embedded.matcher(embedded).matches());
  }

  private static List<Row> read() {
    try {
      return Files.readAllLines(PAGE).stream()
          .dropWhile(line -> !line.equals(HEADING))
          .skip(1)
          .takeWhile(line -> !line.startsWith("## "))
          .filter(line -> line.startsWith("| `"))
          .map(AcceptedDifferences::row)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Row row(String line) {
    String[] cells = line.substring(1).split("\\|");
    if (cells.length != 4 || cells[3].isBlank()) {
      throw new IllegalStateException(
          "An accepted difference needs a field, two values and a reason: " + line);
    }
    return new Row(glob(cells[0]), glob(cells[1]), glob(cells[2]));
  }

  private static Pattern glob(String cell) {
    return Pattern.compile(
        Stream.of(cell.strip().replace("`", "").split("\\*", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")),
        Pattern.DOTALL);
  }

  private record Row(Pattern path, Pattern kafka, Pattern embedded) {}
}
