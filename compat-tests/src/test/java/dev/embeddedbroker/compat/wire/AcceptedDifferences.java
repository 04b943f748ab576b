package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one list of accepted differences. It is read from the page that users read. */
final class AcceptedDifferences {
  private static final Path PAGE = Path.of("..", "docs", "differences.md");
  private static final String HEADING = "## Accepted differences on the wire";
  private static final List<Row> ROWS = read();

  private AcceptedDifferences() {}

  /**
   * A row's field matches with the keys of list entries, such as {@code [apiKey=64]}, or without.
   */
  static Optional<Row> find(String path, String kafka, String embedded) {
    String keyed = path.replaceAll("\\[\\d+]", "");
    String plain = withoutIndexes(path);
    return ROWS.stream()
        .filter(
            row ->
                (row.path.matcher(keyed).matches() || row.path.matcher(plain).matches())
                    && row.kafka.matcher(kafka).matches()
                    && row.embedded.matcher(embedded).matches())
        .findFirst();
  }

  static String withoutIndexes(String path) {
    return path.replaceAll("\\[[^]]*]", "");
  }

  /**
   * Fails unless each row that a case {@link WireCase#shows} is among those that occurred in it.
   */
  static void requireOccurred(List<String> shown, Set<Row> occurred) {
    for (String start : shown) {
      List<Row> rows = ROWS.stream().filter(row -> row.field.startsWith(start)).toList();
      assertThat(rows).as("The accepted differences that start with %s", start).isNotEmpty();
      assertThat(rows.stream().filter(row -> !occurred.contains(row)).map(Row::field))
          .as("Accepted differences that no longer occur; remove them from %s", PAGE.getFileName())
          .isEmpty();
    }
  }

  /** Fails unless each row is among those that some case {@link WireCase#shows}. */
  static void requireShown(List<String> shown) {
    assertThat(
            ROWS.stream()
                .map(Row::field)
                .filter(field -> shown.stream().noneMatch(field::startsWith)))
        .as("Accepted differences that no @WireCase names in 'shows'")
        .isEmpty();
  }

  private static List<Row> read() {
    try {
      return Files.readAllLines(PAGE).stream()
          .dropWhile(line -> !line.equals(HEADING))
          .skip(1)
          .takeWhile(line -> !line.startsWith("## "))
          .filter(line -> line.startsWith("| `"))
          .flatMap(AcceptedDifferences::rows)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A line may name several fields, with commas between. */
  private static Stream<Row> rows(String line) {
    String[] cells = line.substring(1).split("\\|");
    if (cells.length != 4 || cells[3].isBlank()) {
      throw new IllegalStateException(
          "An accepted difference needs a field, two values and a reason: " + line);
    }
    return Stream.of(cells[0].split(","))
        .map(field -> new Row(text(field), glob(field), glob(cells[1]), glob(cells[2])));
  }

  private static String text(String cell) {
    return cell.strip().replace("`", "");
  }

  private static Pattern glob(String cell) {
    return Pattern.compile(
        Stream.of(text(cell).split("\\*", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")),
        Pattern.DOTALL);
  }

  record Row(String field, Pattern path, Pattern kafka, Pattern embedded) {}
}
