package dev.farjoin.bind;

import dev.farjoin.algebra.AggregateCall;
import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Exprs;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rels;
import dev.farjoin.algebra.SortKey;
import dev.farjoin.bind.function.Aggregated;
import dev.farjoin.error.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.util.ImmutableBitSet;

/** Sends a typed SELECT through Calcite, and turns the operators that come back into algebra. */
final class Lowering {
  /** Rows, and the value of each of Calcite's fields; these get columns only when they must. */
  private record Flow(Rel rel, List<Expr> fields) {}

  private final TypedSelect select;
  private final Encoding encoding;
  private final Calcite calcite;
  private boolean grouped;

  private Lowering(TypedSelect select, Map<Expr, Integer> positions) {
    this.select = select;
    this.encoding = new Encoding(select.input());
    this.calcite = new Calcite(encoding, positions);
  }

  static Rows lower(TypedSelect select, List<String> labels, Map<Expr, Integer> positions) {
    return select.qualify() == null
        ? new Lowering(select, positions).rows(labels)
        : qualified(select, select.qualify(), labels, positions);
  }

  /** QUALIFY is one more item, which a second SELECT filters by before DISTINCT and ORDER BY. */
  private static Rows qualified(
      TypedSelect select, Expr test, List<String> labels, Map<Expr, Integer> positions) {
    List<Expr> values = new ArrayList<>(select.values());
    values.add(test);
    select.order().stream()
        .map(SortKey::value)
        .filter(key -> !values.contains(key))
        .forEach(values::add);
    Rows inner =
        lower(
            new TypedSelect(
                select.input(),
                select.where(),
                select.grouping(),
                select.having(),
                values,
                null,
                false,
                List.of()),
            labels,
            positions);
    List<Expr> columns = List.copyOf(inner.columns());
    int width = select.values().size();
    List<SortKey> order = SortKey.map(select.order(), key -> columns.get(values.indexOf(key)));
    return lower(
        new TypedSelect(
            inner.rel(),
            List.of(columns.get(width)),
            null,
            null,
            columns.subList(0, width),
            null,
            select.distinct(),
            order),
        labels,
        positions);
  }

  private Rows rows(List<String> labels) {
    RelNode root = calcite.convert(encoding.encode(select));
    Flow flow = lower(root instanceof Sort sort ? sort.getInput() : root);
    Rel rel = project(flow, labels);
    List<Column> columns = rel.columns();
    List<SortKey> order = new ArrayList<>();
    if (root instanceof Sort sort) {
      for (int field : sort.getCollation().getKeys()) {
        SortKey key = select.order().get(order.size());
        order.add(new SortKey(columns.get(field), key.descending(), key.nullsFirst()));
      }
    }
    List<Output> outputs =
        IntStream.range(0, select.values().size())
            .mapToObj(i -> new Output(i < labels.size() ? labels.get(i) : "", columns.get(i)))
            .toList();
    return new Rows(rel, outputs, order);
  }

  /** A column of the input passes through; any other field gets a new one. */
  private static Rel project(Flow flow, List<String> labels) {
    Staging staging = new Staging(flow.rel);
    List<Expr> values = staging.stage(flow.fields);
    Set<Column> unused = new HashSet<>(staging.rel().columns());
    List<Column> columns = new ArrayList<>();
    for (Expr value : values) {
      String name = columns.size() < labels.size() ? labels.get(columns.size()) : "key";
      columns.add(
          value instanceof Column column && unused.remove(column)
              ? column
              : new Column(name, value.type()));
    }
    return columns.equals(values)
        ? Rels.keep(staging.rel(), columns)
        : new Rel.Project(staging.rel(), columns, values);
  }

  private Flow lower(RelNode node) {
    if (node.getInputs().isEmpty()) {
      List<Expr> fields = new ArrayList<>(encoding.columns());
      fields.add(Literal.TRUE);
      return new Flow(select.input(), fields);
    }
    Flow input = lower(node.getInput(0));
    if (node instanceof Project project) {
      return new Flow(
          input.rel,
          project.getProjects().stream()
              .map(value -> encoding.decode(value, input.fields))
              .toList());
    } else if (node instanceof Filter filter) {
      return new Flow(
          Staging.filter(input.rel, List.of(encoding.decode(filter.getCondition(), input.fields))),
          input.fields);
    }
    return aggregate((Aggregate) node, input);
  }

  /** DISTINCT must see its argument in its order, where a subquery would become a second copy. */
  private static AggregateCall withOneArgument(AggregateCall call, Map<Column, Expr> computed) {
    if (!call.distinct() || call.order().isEmpty() || !Exprs.hasSubquery(call.args().get(0))) {
      return call;
    }
    Expr argument = call.args().get(0);
    Column column = new Column("argument", argument.type());
    computed.put(column, argument);
    return call.map(part -> part.equals(argument) ? column : part);
  }

  /** The arguments stay inside their aggregates, so that a FILTER guards them. */
  private Flow aggregate(Aggregate aggregate, Flow input) {
    List<Integer> keyFields = aggregate.getGroupSet().asList();
    List<Expr> wanted = new ArrayList<>(keyFields.stream().map(input.fields::get).toList());
    aggregate
        .getAggCallList()
        .forEach(
            call ->
                wanted.add(
                    encoding.decode(
                        call.getAggregation(),
                        call.getArgList().stream().map(input.fields::get).toList())));
    Staging staging = new Staging(input.rel);
    List<Expr> staged = staging.stage(wanted);

    Set<Column> unused = new HashSet<>(staging.rel().columns());
    Map<Column, Expr> computed = new LinkedHashMap<>();
    List<Column> keys = new ArrayList<>();
    for (Expr key : staged.subList(0, keyFields.size())) {
      Column column =
          key instanceof Column own && unused.remove(own) ? own : new Column("key", key.type());
      keys.add(column);
      if (column != key) {
        computed.put(column, key);
      }
    }
    List<ImmutableBitSet> sets =
        grouped || calcite.groupingSets().size() < 2 ? List.of() : calcite.groupingSets();
    grouped = true;

    List<Expr> fields = new ArrayList<>(keys);
    List<AggregateCall> calls = new ArrayList<>();
    for (int i = keys.size(); i < staged.size(); i++) {
      Aggregated pending = (Aggregated) staged.get(i);
      AggregateCall call = pending.call();
      Column column = new Column(call.function().name().toLowerCase(Locale.ROOT), pending.type());
      if (call.function() == AggregateCall.Function.GROUPING) {
        int key =
            keyFields.indexOf(aggregate.getAggCallList().get(i - keys.size()).getArgList().get(0));
        if (key < 0) {
          throw new Failure("42803", "the argument of GROUPING must be in GROUP BY");
        } else if (sets.isEmpty()) {
          fields.add(Literal.of(0));
          continue;
        }
        call = AggregateCall.of(column, call.function(), keys.get(key));
      }
      calls.add(withOneArgument(call, computed).withColumn(column));
      fields.add(column);
    }
    List<List<Column>> groupingSets =
        sets.stream()
            .map(
                set ->
                    set.asList().stream().map(field -> keys.get(keyFields.indexOf(field))).toList())
            .toList();
    return new Flow(
        new Rel.Aggregate(Rels.extend(staging.rel(), computed), keys, groupingSets, calls), fields);
  }
}
