package dev.embeddedbroker.internal.payload;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;

/** UTF-8 text that keeps stray bytes, as lone surrogates. kcat prints binary data as it is. */
final class RawText {
  private static final int STRAY = 0xdc00;

  private RawText() {}

  static String of(byte[] bytes) {
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (STRAY | (in.get() & 0xff)));
    }
    return out.flip().toString();
  }

  static Reader reader(InputStream bytes) {
    CharsetDecoder strict = StandardCharsets.UTF_8.newDecoder();
    CharsetDecoder keeping =
        new CharsetDecoder(StandardCharsets.UTF_8, 1, 1) {
          @Override
          protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
            CoderResult result = strict.decode(in, out, false);
            while (result.isError() && out.hasRemaining()) {
              out.put((char) (STRAY | (in.get() & 0xff)));
              result = strict.decode(in, out, false);
            }
            return result.isError() ? CoderResult.OVERFLOW : result;
          }
        };
    // What is left is a sequence that the end of the input cuts short, where no JSON can end.
    return new InputStreamReader(bytes, keeping.onMalformedInput(CodingErrorAction.REPLACE));
  }

  static boolean isUnicode(String text) {
    return text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE);
  }

  static byte[] bytes(String text) {
    if (isUnicode(text)) {
      return text.getBytes(StandardCharsets.UTF_8);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    text.codePoints()
        .forEach(
            point -> {
              if (Character.getType(point) == Character.SURROGATE) {
                out.write(point);
              } else {
                out.writeBytes(Character.toString(point).getBytes(StandardCharsets.UTF_8));
              }
            });
    return out.toByteArray();
  }
}
