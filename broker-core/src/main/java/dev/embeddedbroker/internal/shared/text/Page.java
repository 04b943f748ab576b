package dev.embeddedbroker.internal.shared.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** What all pages share. Each is one file with no script, and its policy forbids every request. */
public final class Page {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      """;

  private Page() {}

  /** Takes the page's own rules of style, which follow the shared ones. */
  public static String of(String title, String style, Markup content) {
    return HEAD
        + new Markup().element("title", title)
        + "<style>\n"
        + style(Page.class, "page.css")
        + style
        + "</style></head>\n<body><main>"
        + content
        + "</main></body></html>\n";
  }

  /** Reads a style sheet that lies beside a class. */
  public static String style(Class<?> beside, String name) {
    try (InputStream in = ClassPathFiles.open(beside, name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
