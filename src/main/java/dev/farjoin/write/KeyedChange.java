package dev.farjoin.write;

import dev.farjoin.algebra.AggregateCall;
import dev.farjoin.algebra.Calls;
import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Exprs;
import dev.farjoin.algebra.Op;
import dev.farjoin.algebra.Query;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rels;
import dev.farjoin.algebra.SiteId;
import dev.farjoin.algebra.Type;
import dev.farjoin.error.Failure;
import dev.farjoin.explain.PlanText;
import dev.farjoin.site.Dialect;
import dev.farjoin.sql.Dml.Action;
import dev.farjoin.write.Matching.Clause;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An UPDATE, DELETE or MERGE that needs more than the target's site. One query, which the optimizer
 * plans like any other, finds the keys of the rows to change and what the site cannot work out
 * itself. These are staged, and then sent to the site.
 *
 * <p>The keys are the target's columns that this query reads. Rows that agree in them are changed
 * alike, so the table needs no primary key; and a row that another writer changes meanwhile no
 * longer matches, which the count shows. The primary key is added where rows must be told apart.
 */
final class KeyedChange implements Write {
  private final Matching matching;
  private final WriteContext context;
  private final Dialect dialect;
  private final List<Expr> atSite;
  private final List<Delivery> deliveries = new ArrayList<>();
  private final List<Column> keys;
  private final boolean identified;
  private final boolean inserts;

  KeyedChange(Matching matching, WriteContext context) {
    this.matching = matching;
    this.context = context;
    this.dialect = context.connections().dialect(matching.site());
    this.inserts = matching.clauses().stream().anyMatch(Clause::inserts);
    Division division = new Division(matching.target(), dialect, context.pushdown());
    atSite = matching.conditions().stream().filter(division::staysAtSite).toList();
    List<Expr> elsewhere = new ArrayList<>(matching.conditions());
    elsewhere.removeAll(atSite);
    Set<Column> assigned = new HashSet<>();
    for (Clause clause : matching.clauses()) {
      Delivery delivery = division.divide(clause);
      deliveries.add(delivery);
      if (!clause.inserts()) {
        elsewhere.add(clause.condition());
        elsewhere.addAll(delivery.sent());
        assigned.addAll(matching.columnsOf(clause.assignments().fields()));
      }
    }
    Set<Column> read = new HashSet<>(Exprs.columns(elsewhere));
    if (matching.source() != null) {
      read.addAll(Rels.outerColumns(matching.source()));
    }
    read.retainAll(matching.target().columns());
    boolean eachOnItsOwn =
        Rels.isVolatile(matching.everything())
            || !read.stream().allMatch(column -> KeyedSender.finds(column, dialect));
    boolean wantsKey =
        eachOnItsOwn
            || !read.stream().allMatch(this::compares)
            || matching.source() != null
            || !Collections.disjoint(read, assigned);
    identified = wantsKey && !matching.primaryKey().isEmpty();
    if (identified) {
      read.removeIf(column -> !compares(column) || column.type().isApproximate());
      read.addAll(matching.primaryKey());
    } else if (eachOnItsOwn && !matching.clauses().stream().allMatch(Clause::inserts)) {
      throw new Failure(
              "0A000",
              "%s needs a primary key for this statement, which must tell its rows apart"
                  .formatted(matching.table().name()))
          .withHint(
              "A volatile function, or a column that cannot be compared there, is the cause.");
    }
    keys = matching.targetColumns(read);
  }

  @Override
  public boolean needsOneSnapshot() {
    return Rels.find(matching.everything(), Rel.Scan.class).stream()
            .filter(scan -> scan.table().site().equals(matching.site()))
            .count()
        > 1;
  }

  @Override
  public List<String> explain(String verb) {
    List<String> lines =
        new ArrayList<>(PlanText.lines(context.start(query(), SiteId.LOCAL).plan(), verb));
    lines.removeIf(line -> line.endsWith("- fully remote statement"));
    if (!lines.contains("Note")) {
      lines.addAll(List.of("", "Note", "----"));
    }
    lines.add(
        "   - this query finds the rows; they are then changed at %s by their keys (%s)"
            .formatted(
                matching.site(),
                keys.stream().map(Column::name).collect(Collectors.joining(", "))));
    return lines;
  }

  @Override
  public long run() {
    Failure unexplained = context.unexplained();
    if (unexplained != null) {
      throw matching.explain(unexplained, context);
    }
    Rel.Scan staged = Sources.stage(query(), context);
    Layout layout = new Layout(staged);
    checkMatchedOnce(layout);
    long count = 0;
    // Deleting first frees unique keys for the rows that come after.
    for (Action action : List.of(Action.DELETE, Action.UPDATE, Action.INSERT)) {
      for (int i = 0; i < deliveries.size(); i++) {
        if (matching.clauses().get(i).action() == action) {
          count += apply(i, layout);
        }
      }
    }
    return count;
  }

  private long apply(int index, Layout layout) {
    Clause clause = matching.clauses().get(index);
    Rel rows = layout.rowsOf(List.of(index));
    List<Column> sent = layout.sent(index);
    if (clause.inserts()) {
      Insertion.Rows values = Insertion.Rows.ofStage(Rels.keep(rows, sent));
      return new Insertion(matching.table(), clause.assignments().fields(), values, context).run();
    }
    List<Column> columns = new ArrayList<>(layout.keys());
    columns.addAll(sent);
    Column total = new Column("rows", Calls.sumType(Type.BIGINT));
    AggregateCall sum = AggregateCall.of(total, AggregateCall.Function.SUM, layout.count());
    Rel groups =
        Rels.filter(
            new Rel.Aggregate(rows, columns, List.of(), List.of(sum)),
            List.of(Calls.test(Op.IS_NOT_NULL, total)));
    return new KeyedSender(matching.target(), keys, atSite, deliveries.get(index), context)
        .send(groups);
  }

  private void checkMatchedOnce(Layout layout) {
    Rel doubleMatch = matching.doubleMatch();
    if (doubleMatch == null) {
      return;
    }
    if (identified) {
      List<Integer> matched = new ArrayList<>();
      for (int i = 0; i < deliveries.size(); i++) {
        if (!matching.clauses().get(i).inserts()) {
          matched.add(i);
        }
      }
      doubleMatch = Matching.repeated(layout.rowsOf(matched), layout.keys());
    }
    if (Sources.hasRow(
        identified ? Sources.readLocal(doubleMatch, context) : Sources.read(doubleMatch, context),
        doubleMatch)) {
      throw matching.matchedTwice();
    }
  }

  /** Gives the keys, the clause that applies, what each clause sends, and a count of like rows. */
  private Query query() {
    Column found = new Column("found", Type.INTEGER);
    Rel rows = matching.matches(matching.target());
    if (inserts) {
      Rel marked = Rels.extend(matching.target(), Map.of(found, Literal.of(1)));
      Rel source = Objects.requireNonNull(matching.source());
      rows = new Rel.Join(Rel.Join.Kind.LEFT, source, marked, matching.conditions());
    }
    List<Expr> values = new ArrayList<>(keys);
    if (deliveries.size() == 1 && !inserts) {
      rows = Rels.filter(rows, Matching.terms(matching.clauses().get(0).condition()));
      values.add(Literal.of(0));
      values.addAll(deliveries.get(0).sent());
    } else {
      Column chosen = new Column("clause", Type.INTEGER);
      rows = Rels.extend(rows, Map.of(chosen, choice(found)));
      rows = Rels.filter(rows, List.of(Calls.test(Op.IS_NOT_NULL, chosen)));
      values.add(chosen);
      for (int i = 0; i < deliveries.size(); i++) {
        Expr applies = Calls.test(Op.EQUALS, chosen, Literal.of(i));
        for (Expr value : deliveries.get(i).sent()) {
          values.add(when(applies, value, Literal.nullOf(value.type())));
        }
      }
    }
    if (identified || inserts) {
      values.add(Literal.of(1L));
      return Sources.query(Rels.compute(rows, values), matching.hints());
    }
    Rel computed = Rels.compute(rows, values);
    AggregateCall count =
        AggregateCall.of(new Column("rows", Type.BIGINT), AggregateCall.Function.COUNT);
    return Sources.query(
        new Rel.Aggregate(computed, computed.columns(), List.of(), List.of(count)),
        matching.hints());
  }

  /** The number of the clause that applies to a row, or NULL. */
  private Expr choice(Column found) {
    Expr ifMatched = Literal.nullOf(Type.INTEGER);
    Expr ifNot = ifMatched;
    for (int i = deliveries.size() - 1; i >= 0; i--) {
      Clause clause = matching.clauses().get(i);
      if (clause.inserts()) {
        ifNot = when(clause.condition(), Literal.of(i), ifNot);
      } else {
        ifMatched = when(clause.condition(), Literal.of(i), ifMatched);
      }
    }
    return inserts ? when(Calls.test(Op.IS_NULL, found), ifNot, ifMatched) : ifMatched;
  }

  private static Expr when(Expr condition, Expr then, Expr otherwise) {
    return new Expr.Call(Op.CASE, List.of(condition, then, otherwise), then.type());
  }

  private boolean compares(Column column) {
    return KeyedSender.compares(column, dialect);
  }

  /** Where the parts of {@link #query} are in its stage. */
  private final class Layout {
    private final Rel.Scan staged;

    Layout(Rel.Scan staged) {
      this.staged = staged;
    }

    List<Column> keys() {
      return staged.columns().subList(0, keys.size());
    }

    Column count() {
      return staged.columns().get(staged.columns().size() - 1);
    }

    List<Column> sent(int clause) {
      int start = keys.size() + 1;
      for (Delivery earlier : deliveries.subList(0, clause)) {
        start += earlier.sent().size();
      }
      return staged.columns().subList(start, start + deliveries.get(clause).sent().size());
    }

    Rel rowsOf(List<Integer> clauses) {
      Column chosen = staged.columns().get(keys.size());
      List<Expr> tests =
          clauses.stream().map(i -> Calls.test(Op.EQUALS, chosen, Literal.of(i))).toList();
      return Rels.filter(staged, List.of(Calls.or(tests)));
    }
  }
}
