package dev.embeddedbroker.standalone.internal;

import dev.embeddedbroker.internal.shared.text.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A search as a test suite: a case for each run, and one for the verdict. */
final class JunitXml {
  private final List<Case> cases = new ArrayList<>();
  private long lastAt = System.nanoTime();

  private record Case(String name, long nanos, Optional<String> doubt) {}

  void add(String name, Optional<String> doubt) {
    long now = System.nanoTime();
    cases.add(new Case("[" + (cases.size() + 1) + "] " + name, now - lastAt, doubt));
    lastAt = now;
  }

  void write(Path file, Optional<String> failure, String summary) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      try (Writer out = Files.newBufferedWriter(file)) {
        XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
        xml.writeStartDocument("UTF-8", "1.0");
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", "explore");
        xml.writeAttribute("tests", Integer.toString(cases.size() + 1));
        xml.writeAttribute("failures", failure.isPresent() ? "1" : "0");
        xml.writeAttribute("errors", "0");
        xml.writeAttribute(
            "skipped",
            Long.toString(cases.stream().filter(each -> each.doubt.isPresent()).count()));
        for (Case each : cases) {
          writeCase(xml, each, "skipped");
        }
        writeCase(
            xml,
            new Case("verdict", 0, Optional.of(failure.orElse(summary))),
            failure.isPresent() ? "failure" : "system-out");
        xml.writeEndDocument();
        xml.flush();
      }
    } catch (IOException | XMLStreamException e) {
      throw new UncheckedIOException(
          "Cannot write " + file + ": " + Words.cause(e), new IOException(e));
    }
  }

  private static void writeCase(XMLStreamWriter xml, Case each, String element)
      throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", "explore");
    xml.writeAttribute("name", each.name);
    xml.writeAttribute("time", String.format(Locale.ROOT, "%.3f", each.nanos / 1e9));
    if (each.doubt.isPresent()) {
      // XML has no way to write these.
      String text = each.doubt.get().replaceAll("[\\p{Cntrl}\\uFFFE\\uFFFF&&[^\\n\\t]]", "?");
      xml.writeStartElement(element);
      if (!element.equals("system-out")) {
        xml.writeAttribute("message", text.lines().findFirst().orElse(""));
      }
      xml.writeCharacters(text);
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }
}
