package dev.farjoin.write;

import dev.farjoin.algebra.Calls;
import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Exprs;
import dev.farjoin.algebra.Op;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rels;
import dev.farjoin.algebra.Shipment;
import dev.farjoin.algebra.SiteId;
import dev.farjoin.algebra.Table;
import dev.farjoin.error.Failure;
import dev.farjoin.site.Change;
import dev.farjoin.site.Dialect;
import dev.farjoin.site.Row;
import dev.farjoin.site.RowSource;
import dev.farjoin.sql.Dml;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Updates or deletes the rows that staged keys name, in as few statements as the site allows. */
final class KeyedSender {
  private static final int MOST_CHARACTERS = 4_000_000;

  /** What is sent for some rows of the target, and how many they are. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Group(@Nullable Object[] values, long rows) {}

  private final Rel.Scan target;
  private final SiteId site;
  private final List<Column> keys;
  private final List<Expr> conditions;
  private final Delivery delivery;
  private final WriteContext context;
  private final Dialect dialect;

  /** What a row that is sent holds: its keys, then what the delivery receives. */
  private final List<Column> columns = new ArrayList<>();

  private List<Table> unchecked;

  KeyedSender(
      Rel.Scan target,
      List<Column> keys,
      List<Expr> conditions,
      Delivery delivery,
      WriteContext context) {
    this.target = target;
    this.site = target.table().site();
    this.keys = keys;
    this.conditions = conditions;
    this.delivery = delivery;
    this.context = context;
    this.dialect = context.connections().dialect(site);
    this.unchecked = List.of(target.table());
    keys.forEach(key -> columns.add(key.copy()));
    columns.addAll(delivery.received());
  }

  /**
   * Gives the number of rows changed.
   *
   * @param groups the keys, what is sent, and how many of the target's rows are expected to match
   */
  long send(Rel groups) {
    if (site.isLocal()) {
      return changeLocal(groups);
    }
    // Apart by which keys are NULL: only a plain equality lets every site use an index.
    Map<BitSet, List<Group>> batches = new HashMap<>();
    long changed = 0;
    long characters = 0;
    try (RowSource source = Sources.readLocal(groups, context)) {
      Row row = new Row(Exprs.types(groups.columns()));
      while (source.next(row)) {
        long rows = ((Number) Objects.requireNonNull(row.values()[columns.size()])).longValue();
        @Nullable Object[] values = Arrays.copyOf(row.values(), columns.size());
        BitSet nulls = new BitSet();
        for (int i = 0; i < values.length; i++) {
          Object value = values[i];
          values[i] = value == null ? null : checked(value, columns.get(i));
          nulls.set(i, value == null && i < keys.size());
          characters += size(value);
        }
        batches.computeIfAbsent(nulls, same -> new ArrayList<>()).add(new Group(values, rows));
        if (characters > Math.min(MOST_CHARACTERS, dialect.maxStatementLength() / 2)) {
          changed += flush(batches);
          characters = 0;
        }
      }
    }
    return changed + flush(batches);
  }

  /** Whether the site has Farjoin's equality for the column. */
  static boolean compares(Column key, Dialect dialect) {
    return dialect.objection(Calls.test(Op.EQUALS, key, key.copy())).isEmpty();
  }

  /** Whether rows can be found by the column at all. */
  static boolean finds(Column key, Dialect dialect) {
    return compares(key, dialect) || dialect.objection(loosely(key, null)).isEmpty();
  }

  private static Expr loosely(Column key, @Nullable List<@Nullable Object[]> value) {
    return new Expr.KeyFilter(List.of(key), new Shipment("key", List.of(key.type()), value));
  }

  private long changeLocal(Rel groups) {
    List<Column> staged = groups.columns().subList(0, columns.size());
    List<Fit> fits = new ArrayList<>();
    List<Expr> given = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    for (Column column : staged) {
      Fit fit = delivery.whole().get(columns.get(values.size()));
      values.add(fit == null ? column : fit.convert(column));
      if (fit != null) {
        fits.add(fit);
        given.add(column);
      }
    }
    if (!fits.isEmpty()) {
      Assignments assignments = new Assignments(fits, given);
      assignments.audit(Sources.readLocal(assignments.suspects(groups, true), context), true);
    }
    List<Expr> match = new ArrayList<>(conditions);
    for (int i = 0; i < keys.size(); i++) {
      Op equality = target.field(keys.get(i)).nullable() ? Op.NOT_DISTINCT : Op.EQUALS;
      match.add(Calls.test(equality, keys.get(i), columns.get(i)));
    }
    Change change = change(new Rel.Project(groups, columns, values), match, delivery.values());
    return context.connections().writer(site).execute(change, unchecked);
  }

  private Object checked(Object value, Column column) {
    Fit fit = delivery.whole().get(column);
    Object stored = fit == null ? value : fit.check(value);
    if (!dialect.holds(column.type(), stored)) {
      throw fit != null
          ? fit.misfit("22021", value, "cannot be stored in")
          : new Failure("22021", "a value of the statement cannot be sent to link " + site);
    }
    return stored;
  }

  private long flush(Map<BitSet, List<Group>> batches) {
    long changed = 0;
    for (Map.Entry<BitSet, List<Group>> batch : batches.entrySet()) {
      changed += send(batch.getValue(), batch.getKey());
    }
    batches.clear();
    return changed;
  }

  private long send(List<Group> groups, BitSet nulls) {
    List<@Nullable Object[]> rows = groups.stream().map(Group::values).toList();
    List<Expr> match = new ArrayList<>(conditions);
    for (int i = 0; i < keys.size(); i++) {
      Column key = keys.get(i);
      if (nulls.get(i)) {
        match.add(Calls.test(Op.IS_NULL, key));
      } else if (rows.size() > 1 || compares(key, dialect)) {
        match.add(Calls.test(Op.EQUALS, key, columns.get(i)));
      } else {
        // The site's own looser equality is exact for its keys, and the count shows any excess.
        match.add(loosely(key, List.<@Nullable Object[]>of(new Object[] {rows.get(0)[i]})));
      }
    }
    Change change = rows.size() == 1 ? withConstants(rows.get(0), match) : shipping(rows, match);
    String objection = dialect.objection(change).orElse(null);
    String sql = objection == null ? dialect.statement(change) : "";
    if (rows.size() > 1 && (objection != null || sql.length() > dialect.maxStatementLength())) {
      int half = rows.size() / 2;
      return send(groups.subList(0, half), nulls) + send(groups.subList(half, rows.size()), nulls);
    }
    if (objection != null) {
      throw new Failure("0A000", "link " + site + " cannot make this change: " + objection);
    }
    long changed = context.connections().writer(site).execute(sql, unchecked);
    unchecked = List.of();
    long expected = groups.stream().mapToLong(Group::rows).sum();
    if (changed != expected) {
      throw new Failure(
              "40001",
              "%d rows of %s@%s were to change, but %d matched when their keys were sent"
                  .formatted(expected, target.table().name(), site, changed))
          .withHint("Another transaction may be changing them, or the table needs a primary key.");
    }
    return changed;
  }

  private Change shipping(List<@Nullable Object[]> rows, List<Expr> match) {
    Shipment shipment = new Shipment("keys", Exprs.types(columns), rows);
    return change(new Rel.Shipped(columns, shipment), match, delivery.values());
  }

  private Change withConstants(@Nullable Object[] row, List<Expr> match) {
    Map<Column, Expr> constants = new HashMap<>();
    for (Expr.Literal literal : Rels.literals(row, Exprs.types(columns))) {
      constants.put(columns.get(constants.size()), literal);
    }
    return change(
        null,
        match.stream().map(condition -> Exprs.substitute(condition, constants)).toList(),
        delivery.values().stream().map(value -> Exprs.substitute(value, constants)).toList());
  }

  private Change change(@Nullable Rel source, List<Expr> match, List<Expr> values) {
    return delivery.action() == Dml.Action.DELETE
        ? new Change.Delete(target, source, match)
        : new Change.Update(target, source, match, delivery.fields(), values);
  }

  private static int size(@Nullable Object value) {
    return value instanceof String text
        ? text.length() + 4
        : value instanceof byte[] bytes ? 2 * bytes.length + 4 : 16;
  }
}
