package dev.farjoin.fuzz;

import static dev.farjoin.fuzz.Node.NOTHING;
import static dev.farjoin.fuzz.Node.anyOf;
import static dev.farjoin.fuzz.Node.optional;
import static dev.farjoin.fuzz.Node.text;

import dev.farjoin.fuzz.Joins.From;
import dev.farjoin.fuzz.Node.Part;
import dev.farjoin.fuzz.Rows.Output;
import java.util.ArrayList;
import java.util.List;

/** Makes single query blocks. */
final class Selects {
  /** What a block does with its rows. */
  enum Style {
    PLAIN,
    GROUPED,
    /** Aggregates them all into exactly one row. */
    TOTAL,
    WINDOWED
  }

  private final Generator generator;
  private final Dice dice;
  private final Expressions expressions;

  Selects(Generator generator) {
    this.generator = generator;
    this.dice = generator.dice;
    this.expressions = generator.expressions;
  }

  Style anyStyle() {
    return Style.values()[dice.weighted(11, 6, 1, 2)];
  }

  /** A block with the wanted columns; or with any, for null. */
  Rows select(From from, Scope around, List<Output> wanted, Style style) {
    Scope scope = from.in(around);
    Node where = where(from, scope);
    Node grouping = NOTHING;
    List<Node> ready = new ArrayList<>();
    int count = from.count();
    boolean sets = style == Style.GROUPED && dice.percent(20);
    if (style == Style.TOTAL) {
      scope = scope.grouped(List.of(), List.of());
      count = 1;
    } else if (style == Style.GROUPED) {
      List<Node> keys = keys(scope);
      ready.addAll(keys);
      if (sets) {
        String form = dice.word("GROUPING({0})", "GROUPING_ID({0}, {1})");
        ready.add(
            new Node.Form(
                Sort.TINY,
                form,
                form.replace("_ID", ""),
                List.of(dice.pick(keys), dice.pick(keys))));
      }
      scope = scope.grouped(List.copyOf(ready), keys);
      Node having =
          dice.percent(25)
              ? optional(text(" HAVING {0}", expressions.condition(scope, 1)))
              : NOTHING;
      grouping =
          text(" GROUP BY {0}{1}", sets ? groupingSets(keys) : anyOf("", ", ", keys), having);
      count = Math.min(count, keys.size() * 12) * (sets ? 2 : 1);
      // Rows of different grouping sets can have equal keys, so nothing orders them totally.
      style = !sets && dice.percent(10) ? Style.WINDOWED : style;
    }
    List<Output> outputs = new ArrayList<>();
    List<Node> items = new ArrayList<>();
    int width = wanted != null ? wanted.size() : ready.size() + dice.between(1, 3);
    for (int i = 0; i < width; i++) {
      Sort sort =
          wanted != null
              ? wanted.get(i).sort()
              : i < ready.size() ? ready.get(i).sort() : expressions.anySort(scope);
      Node item;
      if (style == Style.WINDOWED && i == width - 1) {
        // One only: two could number the same duplicates in different orders.
        item = expressions.window(sort, scope);
      } else if (wanted == null && i < ready.size()) {
        item = ready.get(i);
      } else if (scope.ungrouped() != null
          && (dice.percent(65) || (style == Style.TOTAL && i == 0))) {
        item = expressions.aggregate(sort, scope);
      } else {
        item =
            dice.percent(55)
                ? expressions.column(sort, scope)
                : expressions.value(sort, scope, dice.between(1, 2));
      }
      outputs.add(wanted != null ? wanted.get(i) : output(i, sort));
      items.add(item);
    }
    if (style == Style.PLAIN && dice.percent(10)) {
      return new Rows(ranked(items, outputs, from, where, scope), outputs, count);
    }
    Node distinct = dice.percent(10) ? optional(text("DISTINCT ")) : NOTHING;
    return new Rows(
        block(
            text("{0}{1}", hints(from), distinct),
            items,
            outputs,
            from,
            text("{0}{1}", where, grouping)),
        outputs,
        count);
  }

  /** Keeps some of the rows, by a column that need not be among those selected. */
  private Node ranked(List<Node> items, List<Output> outputs, From from, Node where, Scope scope) {
    Node key = dice.pick(from.columns());
    Node keys = text(" ORDER BY {0}" + dice.word("", " DESC", " NULLS FIRST"), key);
    Node rest = new Node.Items(", ", ", ", generator.queries.orderKeys(outputs));
    int form = dice.weighted(4, 1, 1, expressions.isPortable() ? 0 : 2);
    Node end =
        switch (form) {
          case 0 -> text("{0}{1}{2}", keys, rest, generator.queries.limit());
          case 1 -> text("{0}{1}", keys, rest);
          case 2 -> text("{0} FETCH FIRST " + dice.between(1, 5) + " ROWS WITH TIES", keys);
          default -> expressions.apply("qualify", null, scope.withoutSubqueries(), 1);
        };
    Node start = text("{0}{1}", hints(from), form == 1 ? text("DISTINCT ON ({0}) ", key) : NOTHING);
    Node block = block(start, items, outputs, from, text("{0} {1}", where, end));
    return new Node.Block(text("SELECT * FROM ({0}) " + generator.newName("r"), block));
  }

  /** A block that gives these values. */
  Rows project(From from, List<Node> items, Node rest) {
    List<Output> outputs = new ArrayList<>();
    items.forEach(item -> outputs.add(output(outputs.size(), item.sort())));
    return new Rows(block(NOTHING, items, outputs, from, rest), outputs, from.count());
  }

  /** Now and then a name that the tables have too, which ORDER BY must not confuse. */
  Output output(int position, Sort sort) {
    String name =
        position < 2 && dice.percent(15) ? List.of("s", "id").get(position) : "c" + position;
    return new Output(name, sort, new Object());
  }

  private static Node block(
      Node start, List<Node> items, List<Output> outputs, From from, Node rest) {
    List<Node> list = new ArrayList<>();
    for (Output output : outputs) {
      list.add(new Part(output.tag(), text("{0} AS " + output.name(), items.get(list.size()))));
    }
    return new Node.Block(
        text(
            "SELECT {0}{1} FROM {2}{3}", start, new Node.Items("", ", ", list), from.node(), rest));
  }

  Node where(From from, Scope scope) {
    List<Node> terms = new ArrayList<>(from.conditions());
    if (!scope.outer().isEmpty() && dice.percent(70)) {
      terms.add(optional(expressions.match(scope.outer(), from.columns(), dice.percent(75))));
    }
    for (int i = dice.weighted(9, 9, 2); i > 0; i--) {
      terms.add(optional(expressions.condition(scope, dice.between(1, 2))));
    }
    return new Node.Items(" WHERE ", " AND ", terms);
  }

  private List<Node> keys(Scope scope) {
    List<Node> keys = new ArrayList<>();
    Scope own = new Scope(scope.values(), List.of(), List.of(), null, scope.rows(), 0);
    for (Node column : dice.some(1 + dice.weighted(6, 3, 1), scope.values())) {
      Node computed = dice.percent(20) ? expressions.value(column.sort(), own, 1) : column;
      keys.add(computed.all().anyMatch(Scope::isColumn) ? computed : column);
    }
    return keys.stream().distinct().toList();
  }

  private Node groupingSets(List<Node> keys) {
    String form =
        dice.word(
            "ROLLUP ({0})",
            "ROLLUP ({0})",
            "CUBE ({0})",
            "GROUPING SETS (({0}), ({1}), ())",
            "GROUPING SETS (({0}), ({1}))",
            "{1}, ROLLUP ({0})");
    // PostgreSQL 15 folds a key that is constant, and then fails to make it NULL in the totals.
    String postgres = keys.stream().allMatch(Scope::isColumn) ? form : null;
    return Node.spelled(form, postgres, anyOf("", ", ", keys), dice.pick(keys));
  }

  private Node hints(From from) {
    if (!dice.percent(from.aliases().size() > 1 ? 45 : 15)) {
      return NOTHING;
    }
    List<Node> hints = new ArrayList<>();
    for (int i = dice.between(1, 2); i > 0; i--) {
      String name =
          dice.word(
              "DRIVING_SITE",
              "DRIVING_SITE",
              "DRIVING_SITE",
              "USE_NL",
              "USE_NL",
              "USE_NL",
              "USE_HASH",
              "LEADING",
              "NO_MERGE",
              "PARALLEL",
              "PQ_CONCURRENT_UNION");
      String arguments =
          switch (name) {
            case "LEADING" -> String.join(" ", dice.some(dice.between(1, 3), from.aliases()));
            case "PARALLEL" -> "3";
            case "PQ_CONCURRENT_UNION" -> "@set$1";
            default -> dice.pick(from.aliases());
          };
      hints.add(text(name + "(" + arguments + ")"));
    }
    return optional(text("/*+ {0} */ ", anyOf("", " ", hints)));
  }
}
