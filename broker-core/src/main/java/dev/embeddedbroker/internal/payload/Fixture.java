package dev.embeddedbroker.internal.payload;

import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.internal.text.TextFiles;
import dev.embeddedbroker.internal.text.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.input.BOMInputStream;

/**
 * The records of a file, all read and checked.
 *
 * @param lines the line on which each record begins
 */
public record Fixture(String source, List<NewRecord> records, List<Integer> lines) {
  private static final long MOST_BYTES = 100 << 20;

  public static Fixture read(Path file) {
    try (BOMInputStream in = TextFiles.open(file)) {
      if (Files.size(file) > MOST_BYTES) {
        throw new IllegalArgumentException(
            "Cannot load " + file + ": a fixture may have at most 100 MB");
      }
      String charset = Objects.toString(in.getBOMCharsetName(), "UTF-8");
      return FixtureReader.read(
          file.toString(),
          charset.equals("UTF-8") ? RawText.reader(in) : new InputStreamReader(in, charset));
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot load " + file + ": " + Words.cause(e), e);
    }
  }

  public static Fixture parse(String source, byte[] utf8) {
    try {
      return FixtureReader.read(source, RawText.reader(new ByteArrayInputStream(utf8)));
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot load " + source + ": " + Words.cause(e), e);
    }
  }

  public String failureAt(int index) {
    return failureAtLine(source, lines.get(index));
  }

  static String failureAtLine(String source, int line) {
    return "Cannot load " + source + ", line " + line + ": ";
  }
}
