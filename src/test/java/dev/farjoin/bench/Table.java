package dev.farjoin.bench;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A Markdown table of figures. */
final class Table {
  private final List<String> lines = new ArrayList<>();

  Table(String... headings) {
    this(List.of(headings));
  }

  Table(List<String> headings) {
    add(headings);
    lines.add("|---" + "|---:".repeat(headings.size() - 1) + "|");
  }

  void add(Object... cells) {
    add(List.of(cells));
  }

  void add(List<?> cells) {
    lines.add("| " + String.join(" | ", cells.stream().map(Table::text).toList()) + " |");
  }

  /** Three significant digits, which is more than a timing deserves. */
  static String figure(double value) {
    return new BigDecimal(String.format(Locale.ROOT, "%.2e", value)).toPlainString();
  }

  private static String text(Object cell) {
    if (cell instanceof Double value) {
      return figure(value);
    }
    return cell instanceof Long count ? String.format(Locale.ROOT, "%,d", count) : cell.toString();
  }

  @Override
  public String toString() {
    return String.join("\n", lines) + "\n";
  }
}
