package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.internal.shared.text.Markup;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.List;

/** Writes a table cell by cell. On a narrow screen each of its rows is a card. */
public final class Table {
  private static final int MOST_IN_A_CELL = 3;
  private static final int MOST_LINES = 200;

  private final Markup page;
  private final List<String> columns;
  private int column;

  public Table(Markup page, String caption, String... columns) {
    this.page = page;
    this.columns = List.of(columns);
    page.open("div", "class", "table").open("table", "class", "cards");
    if (!caption.isEmpty()) {
      page.element("caption", caption);
    }
    page.open("thead").open("tr");
    this.columns.forEach(name -> page.element("th", name));
    page.close().close().open("tbody");
  }

  /** A cell that never wraps. */
  public Table brief(String text) {
    return cell(
        text.isEmpty() ? new Markup() : new Markup().element("span", text, "class", "short"));
  }

  public Table text(String text) {
    return cell(new Markup().text(text));
  }

  /** The first few show, and the others unfold. */
  public Table lines(List<String> lines) {
    Markup cell = new Markup();
    lines.stream().limit(MOST_IN_A_CELL).forEach(line -> cell.element("div", line));
    if (lines.size() > MOST_IN_A_CELL) {
      List<String> rest = lines.subList(MOST_IN_A_CELL, lines.size());
      cell.open("details").element("summary", rest.size() + " more");
      Words.capped(rest, MOST_LINES).forEach(line -> cell.element("div", line));
      cell.close();
    }
    return cell(cell);
  }

  public Table cell(Markup content) {
    if (column == 0) {
      page.open("tr");
    }
    page.open("td", "data-column", columns.get(column)).append(content).close();
    column = (column + 1) % columns.size();
    if (column == 0) {
      page.close();
    }
    return this;
  }

  public void end() {
    page.close().close().close();
  }
}
