package dev.embeddedbroker.internal.shared.text;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Files that users have saved. */
public final class TextFiles {
  private TextFiles() {}

  public static BOMInputStream open(Path file) throws IOException {
    return BOMInputStream.builder()
        .setPath(file)
        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
        .get();
  }

  /** As UTF-8, unless a byte order mark says otherwise. */
  public static String read(Path file) throws IOException {
    try (BOMInputStream in = open(file)) {
      return Charset.forName(Objects.toString(in.getBOMCharsetName(), "UTF-8"))
          .newDecoder()
          .decode(ByteBuffer.wrap(in.readAllBytes()))
          .toString();
    } catch (CharacterCodingException e) {
      throw new IOException("it is not UTF-8", e);
    }
  }
}
