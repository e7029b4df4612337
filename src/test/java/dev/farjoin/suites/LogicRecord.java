package dev.farjoin.suites;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One statement or query of a sqllogictest file.
 *
 * @param header {@code statement ok}, {@code statement error}, or {@code query TYPES ORDER}
 * @param expected a value a line, or one line with the count of the values and their hash
 */
record LogicRecord(int line, List<String> header, String sql, List<String> expected) {
  /** The records for any database: no {@code skipif} or {@code onlyif} names Farjoin. */
  static List<LogicRecord> parse(List<String> lines) {
    List<LogicRecord> records = new ArrayList<>();
    List<String> block = new ArrayList<>();
    for (int next = 0; next <= lines.size(); next++) {
      String line = next < lines.size() ? lines.get(next) : "";
      if (!line.isBlank()) {
        if (!line.startsWith("#") && !line.startsWith("skipif ")) {
          block.add(line);
        }
        continue;
      }
      if (block.equals(List.of("halt"))) {
        break;
      }
      if (!block.isEmpty() && block.get(0).matches("(statement|query) .*")) {
        records.add(of(next - block.size() + 1, block));
      }
      block = new ArrayList<>();
    }
    return records;
  }

  private static LogicRecord of(int line, List<String> block) {
    int dashes = block.contains("----") ? block.indexOf("----") : block.size();
    return new LogicRecord(
        line,
        Splitter.on(' ').omitEmptyStrings().splitToList(block.get(0)),
        String.join("\n", block.subList(1, dashes)),
        block.subList(Math.min(dashes + 1, block.size()), block.size()));
  }

  boolean isQuery() {
    return header.get(0).equals("query");
  }

  boolean mustFail() {
    return header.get(1).equals("error");
  }

  boolean keepsOrder() {
    return header.get(2).equals("nosort");
  }

  /** The values of these rows, spelled and sorted as the header asks. */
  List<String> values(List<Object[]> rows) {
    List<List<String>> spelled = new ArrayList<>();
    for (Object[] row : rows) {
      spelled.add(IntStream.range(0, row.length).mapToObj(i -> spell(row[i], i)).toList());
    }
    if (header.get(2).equals("rowsort")) {
      spelled.sort(Comparators.lexicographical(Comparator.<String>naturalOrder()));
    }
    List<String> values = spelled.stream().flatMap(List::stream).toList();
    return header.get(2).equals("valuesort") ? values.stream().sorted().toList() : values;
  }

  @SuppressWarnings("deprecation") // The format prescribes MD5.
  boolean expects(List<String> values) {
    String hash = Hashing.md5().hashString(String.join("\n", values) + "\n", UTF_8).toString();
    return expected.equals(values)
        || expected.equals(List.of(values.size() + " values hashing to " + hash));
  }

  private String spell(Object value, int column) {
    if (value == null) {
      return "NULL";
    }
    String text = value instanceof Boolean truth ? (truth ? "1" : "0") : value.toString();
    char type = column < header.get(1).length() ? header.get(1).charAt(column) : 'T';
    if (type == 'T' || value instanceof String) {
      return text.isEmpty() ? "(empty)" : text;
    }
    BigDecimal number = new BigDecimal(text);
    return type == 'I'
        ? number.toBigInteger().toString()
        : number.setScale(3, RoundingMode.HALF_UP).toPlainString();
  }
}
