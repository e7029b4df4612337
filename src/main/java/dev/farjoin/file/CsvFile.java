package dev.farjoin.file;

import static dev.farjoin.site.sql.Literals.quoted;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds how a CSV file is laid out, and checks every row against that. */
final class CsvFile {
  private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
  private static final int HEAD_ROWS = 200;
  private static final int MOST_COLUMNS = 16_384;
  private static final Pattern TOTAL =
      Pattern.compile("(?i)((grand |sub)?totals?|sum):?\\s*(,.*)?");

  /** Fills short rows with NULL, and reads nothing else as NULL, so that they can be told. */
  private static final String PADDED = ", null_padding = true, parallel = false";

  private static final String LENIENT = ", strict_mode = false";
  private static final String NO_NULLS = ", nullstr = chr(1)";

  private final Source source;
  private final FileOptions options;

  /** The first rows, as one delimiter splits them. */
  private record Split(String delimiter, List<List<String>> rows) {
    /** How many rows have the commonest width, unless that is one field. */
    int agreement() {
      Multiset<Integer> widths = HashMultiset.create();
      filled().forEach(row -> widths.add(row.size()));
      int most = widths.stream().filter(width -> width > 1).mapToInt(widths::count).max().orElse(0);
      return widths.count(1) > most && filled().get(0).size() == 1 && most < 2 ? 0 : most;
    }

    List<List<String>> filled() {
      return rows.stream().filter(row -> !isBlank(row)).toList();
    }
  }

  CsvFile(Source source) {
    this.source = source;
    this.options = source.options();
  }

  /** Takes the {@linkplain Matching#key keys} of the columns that are being loaded, if any. */
  Contents contents(Set<String> expected) {
    Split split = split();
    List<List<String>> filled = split.filled();
    if (filled.isEmpty()) {
      throw source.fault("it is empty");
    }
    CsvHead head = new CsvHead(source, filled);
    int header = head.header(expected);
    List<String> first = filled.get(Math.max(0, header));
    int width = filled.stream().limit(header + 2L).mapToInt(List::size).max().orElseThrow();
    width = header < 1 ? first.size() : width;

    boolean keepBlank = options.choice("blank_rows", "skip", "keep").equals("keep");
    int offset = keepBlank && header >= 0 ? split.rows().indexOf(first) + 1 : header + 1;
    String isFilled = "trim(concat(" + cells(0, width, ", ") + "), ' \t') <> ''";
    String rest = (keepBlank ? "" : " WHERE " + isFilled) + " OFFSET " + offset;

    Shape shape = shape(split.delimiter(), width, first.size(), isFilled, offset, keepBlank);
    String nulls = ", allow_quoted_nulls = false, nullstr = " + quoted(options.text("null", ""));
    String file = read(split.delimiter(), width, nulls + (shape.padded ? PADDED : ""));
    long rows = Math.max(0, shape.rows - options.count("footer"));
    String from = "(FROM " + file + rest + ")";
    if (rows < shape.rows) {
      from = "(FROM " + from + " LIMIT " + rows + ")";
    }
    List<Contents.Column> columns = columns(first, header < 0 ? null : head.row(header), from);
    return new Contents(from, columns, rows, header >= 0, split.delimiter().equals(";"));
  }

  /** A column without a name or a value is what a delimiter at the end of each line leaves. */
  private List<Contents.Column> columns(
      List<String> first, @Nullable List<String> names, String from) {
    int count = first.size();
    while (count > 1 && first.get(count - 1).isBlank() && isEmpty("c" + (count - 1), from)) {
      count--;
    }
    boolean spaced = count > 1 && first.subList(1, count).stream().allMatch(c -> c.startsWith(" "));
    List<Contents.Column> columns = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String value = spaced && i > 0 ? "nullif(ltrim(c" + i + "), '')" : "c" + i;
      columns.add(
          new Contents.Column(
              names == null ? "" : names.get(i), value, null, Contents.Content.ANYTHING));
    }
    return columns;
  }

  private boolean isEmpty(String column, String from) {
    return source.measure(List.of("max(nullif(trim(" + column + "), ''))"), from).get(0) == null;
  }

  private record Shape(long rows, boolean padded) {}

  private Shape shape(
      String delimiter, int width, int fields, String isFilled, int offset, boolean keepBlank) {
    String padded = read(delimiter, width, PADDED + NO_NULLS);
    String size = "count(*) + count(c" + (fields - 1) + ")";
    String rows = "(SELECT *, %s AS filled FROM %s)".formatted(isFilled, padded);
    String numbered =
        "(SELECT *, sum((%s)::INTEGER) OVER (ROWS UNBOUNDED PRECEDING) - %d AS n FROM %s)"
            .formatted(keepBlank ? "true" : "filled", offset, rows);
    String text = "concat_ws(', ', " + cells(0, width, ", ") + ")";
    String misfit =
        "c%d IS NULL%s"
            .formatted(
                fields - 1,
                width == fields
                    ? ""
                    : " OR trim(concat(" + cells(fields, width, ", ") + ")) <> ''");
    String ragged = " FILTER (WHERE filled AND n > 0 AND (" + misfit + "))";
    List<@Nullable String> found =
        source.measure(
            List.of(
                "greatest(max(n), 0)",
                "count(*) FILTER (WHERE c" + (width - 1) + " IS NULL)",
                "min(n)" + ragged,
                "arg_min(" + text + ", n)" + ragged,
                "last(" + text + ") FILTER (WHERE filled AND n > 1)",
                size),
            numbered);
    // On one thread, DuckDB's strict mode drops all that follows an open quote, without an error.
    String lenient = read(delimiter, width, PADDED + NO_NULLS + LENIENT);
    if (!Objects.equals(source.measure(List.of(size), lenient).get(0), found.get(5))) {
      throw source
          .fault("a quote near row " + (Source.number(found.get(0)) + 1) + " is never closed")
          .withHint("Close it, or give the option quote '' if quotes are part of the values.");
    }
    long count = Source.number(found.get(0));
    if (found.get(2) != null && Source.number(found.get(2)) <= count - options.count("footer")) {
      throw source
          .fault(
              "row %s, %s, does not have the %d fields of the first"
                  .formatted(found.get(2), show(found.get(3)), fields))
          .withHint("Mend the row, or leave out notes with the option skip or footer.");
    }
    String last = Objects.toString(found.get(4), "").replaceFirst("^[, ]+", "");
    if (!options.has("footer") && fields > 1 && TOTAL.matcher(last).matches()) {
      throw source
          .fault("the last row, " + show(last) + ", looks like a total")
          .withHint("Leave it out with the option footer 1, or keep it with footer 0.");
    }
    // Without padding, DuckDB gives a blank line of a single column as a NULL.
    return new Shape(count, width > 1 && Source.number(found.get(1)) > 0);
  }

  private Split split() {
    String given = options.delimiter();
    if (given != null) {
      return split(given);
    }
    List<Split> splits =
        DELIMITERS.stream()
            .map(this::split)
            .sorted(Comparator.comparingInt(Split::agreement).reversed())
            .toList();
    Split best = splits.get(0);
    Split second = splits.get(1);
    if (best.agreement() > 0 && best.agreement() == second.agreement()) {
      throw source
          .fault(
              "its fields could be separated by '%s' or by '%s'"
                  .formatted(best.delimiter(), second.delimiter()))
          .withHint("Give the option delimiter.");
    }
    // Where the first line has none of the delimiter, and few others have, they belong to values.
    List<List<String>> filled = best.filled();
    boolean single =
        !filled.isEmpty() && filled.get(0).size() == 1 && 2 * best.agreement() < filled.size();
    return single ? splits.stream().filter(s -> s.agreement() == 0).findFirst().orElse(best) : best;
  }

  private Split split(String delimiter) {
    for (int width = 64; width <= MOST_COLUMNS; width *= 4) {
      String lenient = read(delimiter, width, PADDED + NO_NULLS + LENIENT);
      List<List<String>> rows = new ArrayList<>();
      for (List<@Nullable String> row :
          source.rows("FROM " + lenient + " LIMIT " + HEAD_ROWS, width)) {
        rows.add(row.stream().filter(Objects::nonNull).map(String::valueOf).toList());
      }
      if (rows.stream().mapToInt(List::size).max().orElse(0) < width) {
        return new Split(delimiter, rows);
      }
    }
    throw source.fault("it has " + MOST_COLUMNS + " columns or more");
  }

  private String read(String delimiter, int width, String more) {
    String quote = options.text("quote", "\"");
    return ("read_csv(%s, auto_detect = false, header = false, hive_partitioning = false,"
            + " compression = %s, encoding = %s, skip = %d, delim = %s, quote = %s, escape = %s,"
            + " columns = {%s: 'VARCHAR'}%s)")
        .formatted(
            source.argument(),
            options.compression(),
            quoted(encoding()),
            options.count("skip"),
            quoted(delimiter),
            quoted(quote),
            quoted(options.text("escape", quote)),
            cells(0, width, ": 'VARCHAR', "),
            more);
  }

  private String encoding() {
    String name = options.choice("encoding", "utf-8", "utf-16", "latin-1", "utf8", "latin1");
    return name.replaceFirst("-?(\\d+)", "-$1");
  }

  private static String cells(int from, int to, String between) {
    return IntStream.range(from, to).mapToObj(i -> "c" + i).collect(Collectors.joining(between));
  }

  private static boolean isBlank(List<String> row) {
    return row.stream().allMatch(cell -> cell.matches("[ \t]*"));
  }

  private static String show(@Nullable String row) {
    return CsvHead.show(List.of(String.valueOf(row)));
  }
}
