package dev.embeddedbroker.internal.shared.text;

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
        + ClassPathFiles.text(Page.class, "page.css")
        + style
        + "</style></head>\n<body><main>"
        + content
        + "</main></body></html>\n";
  }
}
