package dev.farjoin.fuzz;

import static dev.farjoin.fuzz.Node.NOTHING;

import dev.farjoin.fuzz.Node.Constant;
import dev.farjoin.fuzz.Node.Source;
import dev.farjoin.fuzz.Spelling.Reader;
import dev.farjoin.fuzz.Verdict.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes a find's query and tables smaller for as long as the same fault shows. */
final class Shrinker {
  private static final int MOST_TRIES = 400;

  private final Predicate<Find> shows;
  private final Set<String> tried = new HashSet<>();
  private Find find;

  Shrinker(Find find, Predicate<Find> shows) {
    this.find = find;
    this.shows = shows;
  }

  /** The data shrinks in a second federation, as the first goes on serving other trials. */
  static String script(Find find, Fault fault, Federation federation, Federation scratch) {
    Find small = shrinkQuery(find, fault, federation);
    Predicate<Find> shows =
        next -> {
          scratch.load(next.tables(), next.links());
          return fault.shows(next.trial(), scratch);
        };
    if (!shows.test(small)) {
      return "# It depends on earlier queries or on timing.\n" + small.script(federation);
    }
    small = new Shrinker(small, shows).tables();
    scratch.load(small.tables(), small.links());
    return small.script(scratch);
  }

  /** Dropping a join's condition can make a query endless. */
  private static Find shrinkQuery(Find find, Fault fault, Federation federation) {
    federation.setTimeout(Duration.ofSeconds(2));
    Find small = new Shrinker(find, next -> fault.shows(next.trial(), federation)).query();
    federation.setTimeout(Federation.TIMEOUT);
    return small;
  }

  Find query() {
    boolean progress = true;
    while (progress) {
      progress = false;
      for (int i = 0; i < nodes().size(); i++) {
        while (i < nodes().size() && smaller(nodes().get(i)).anyMatch(this::keepsQuery)) {
          progress = true;
        }
      }
    }
    return find;
  }

  private List<Node> nodes() {
    return find.trial().query().all().toList();
  }

  /** The whole query, with one of its nodes simplified in each possible way. */
  private Stream<Node> smaller(Node node) {
    Node query = find.trial().query();
    if (node instanceof Node.Part part) {
      return Stream.of(
          query.rewrite(
              each ->
                  each instanceof Node.Part other && other.tag().equals(part.tag())
                      ? NOTHING
                      : each));
    } else if (node instanceof Node.Block) {
      return Stream.of(node);
    }
    return replacements(node)
        .map(simpler -> query.rewrite(each -> each.equals(node) ? simpler : each));
  }

  private static Stream<Node> replacements(Node node) {
    if (node instanceof Source source) {
      return Stream.of(
          new Source(source.table(), false, null),
          new Source(source.table(), false, source.link()));
    } else if (node instanceof Constant constant) {
      return Stream.of(new Constant(constant.sort(), constant.value(), false));
    } else if (node.sort() == null) {
      return Stream.empty();
    }
    Sort sort = node.sort();
    return Stream.concat(
        node.all()
            .skip(1)
            .filter(below -> below.sort() != null && sort.holds(below.sort()))
            .limit(6),
        Stream.of(
            new Constant(sort, sort.values.get(sort.values.size() / 2), false),
            new Constant(sort, sort.values.get(0), false)));
  }

  private boolean keepsQuery(Node query) {
    tried.add(new Spelling(find.trial().query(), Reader.LINKS).sql());
    return tried.size() < MOST_TRIES
        && tried.add(new Spelling(query, Reader.LINKS).sql())
        && keeps(new Find(find.trial().with(query), find.tables()));
  }

  private boolean keeps(Find smaller) {
    boolean kept = shows.test(smaller);
    find = kept ? smaller : find;
    return kept;
  }

  Find tables() {
    String sql = new Spelling(find.trial().query(), Reader.LINKS).sql();
    for (int t = 0; t < find.tables().size(); t++) {
      keepsTable(
          t,
          table ->
              table.withColumns(
                  column ->
                      column.name().equals("id")
                          || sql.matches("(?s).*[. (]" + column.name() + "\\b.*")));
      keepsTable(t, Table::withoutTuning);
      for (int chunk = size(t); chunk > 0 && size(t) <= chunk * 5; chunk /= 2) {
        for (int end = size(t); end > 0; end -= chunk) {
          int from = Math.max(0, end - chunk);
          int to = end;
          keepsTable(t, table -> without(table, from, to));
        }
      }
    }
    return find;
  }

  private int size(int table) {
    return find.tables().get(table).rows().size();
  }

  private static Table without(Table table, int from, int to) {
    List<Map<String, Object>> rows = new ArrayList<>(table.rows());
    rows.subList(from, to).clear();
    return new Table(table.name(), table.columns(), rows, table.statistics());
  }

  private void keepsTable(int index, UnaryOperator<Table> change) {
    List<Table> tables = new ArrayList<>(find.tables());
    tables.set(index, change.apply(tables.get(index)));
    keeps(new Find(find.trial(), tables));
  }
}
