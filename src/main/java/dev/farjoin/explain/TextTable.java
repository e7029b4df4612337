package dev.farjoin.explain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** A table ruled with dashes and bars. */
final class TextTable {
  private final List<String> headings;
  private final Set<String> leftAligned;
  private final List<List<String>> rows = new ArrayList<>();

  TextTable(List<String> headings, Set<String> leftAligned) {
    this.headings = headings;
    this.leftAligned = leftAligned;
  }

  void add(List<String> cells) {
    rows.add(cells);
  }

  List<String> lines() {
    int[] widths = headings.stream().mapToInt(String::length).toArray();
    for (List<String> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
    }
    String heading = line(headings, widths);
    String rule = "-".repeat(heading.length());
    List<String> lines = new ArrayList<>(List.of(rule, heading, rule));
    rows.forEach(row -> lines.add(line(row, widths)));
    lines.add(rule);
    return lines;
  }

  private String line(List<String> cells, int[] widths) {
    StringJoiner line = new StringJoiner(" | ", "| ", " |");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(widths[i] - cells.get(i).length());
      line.add(
          leftAligned.contains(headings.get(i)) ? cells.get(i) + padding : padding + cells.get(i));
    }
    return line.toString();
  }

  /** A count in at most five characters, with K, M, G or T; blank where it is not known. */
  static String brief(double count) {
    if (Double.isNaN(count)) {
      return "";
    }
    double scaled = count;
    int unit = 0;
    while (scaled >= (unit == 0 ? 100_000 : 10_000) && unit < 6) {
      scaled /= 1000;
      unit++;
    }
    return Math.round(scaled) + " KMGTPE".substring(unit, unit + 1).strip();
  }
}
