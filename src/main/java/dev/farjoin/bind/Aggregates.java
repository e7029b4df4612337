package dev.farjoin.bind;

import static java.util.Objects.requireNonNull;

import dev.farjoin.algebra.Calls;
import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Exprs;
import dev.farjoin.algebra.SortKey;
import dev.farjoin.algebra.WindowCall;
import dev.farjoin.algebra.WindowCall.Side;
import dev.farjoin.bind.function.AggregateFunction;
import dev.farjoin.bind.function.Aggregated;
import dev.farjoin.bind.function.Aggregation;
import dev.farjoin.bind.function.Coercions;
import dev.farjoin.bind.function.Conditions;
import dev.farjoin.bind.function.Interval;
import dev.farjoin.bind.value.Conversions;
import dev.farjoin.error.Failure;
import dev.farjoin.sql.Limits;
import dev.farjoin.sql.Name;
import dev.farjoin.sql.SameSyntax;
import dev.farjoin.sql.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** Binds a call of an aggregate or window function. */
final class Aggregates {
  /** A window, with what it takes from the one that it names. */
  private record Window(List<SqlNode> partition, List<SqlNode> order, SqlWindow framed) {}

  private final Expressions expressions;

  Aggregates(Expressions expressions) {
    this.expressions = expressions;
  }

  Expr bind(AggregateFunction function, Syntax.Call call) {
    Clause clause = expressions.clause;
    SqlNode over = call.over();
    if (over != null) {
      if (!clause.takesWindows() || expressions.aggregates > 0) {
        String place = clause.takesWindows() ? "an aggregate" : clause.toString();
        throw new Failure("42P20", "a window function cannot stand in " + place);
      }
      return windowed(function, call, window(over, 0));
    }
    // GROUPING's arguments are the keys of groups, not values of their rows.
    int depth =
        function == AggregateFunction.GROUPING || function == AggregateFunction.GROUPING_ID ? 0 : 1;
    expressions.aggregates += depth;
    Expr result = grouped(function, call, expressions.block.grouping);
    expressions.aggregates -= depth;
    Set<Column> columns = Exprs.columns(result);
    if (!columns.isEmpty() && columns.stream().allMatch(expressions.scope::isOuter)) {
      return expressions.binding.outerAggregates.lift(result);
    } else if (!clause.takesAggregates()) {
      throw new Failure("42803", "an aggregate cannot stand in " + clause);
    }
    Exprs.forEach(
        result,
        part -> {
          if (part instanceof Aggregated) {
            expressions.block.positions.putIfAbsent(part, call.name().position());
          }
        });
    return result;
  }

  /**
   * KEEP and the percentiles rank rows within their groups, which differ from one grouping set to
   * the next. So there is a call for each set, and a result row takes that of its own.
   */
  private Expr grouped(AggregateFunction function, Syntax.Call call, Grouping grouping) {
    List<Expr> keys = grouping.keys();
    if (grouping.isPlain() || (call.keep().isEmpty() && !function.isPercentile())) {
      return build(function, call, keys, null);
    }
    List<Expr> branches = new ArrayList<>();
    for (List<Expr> set : grouping.sets().stream().distinct().toList()) {
      branches.add(
          Calls.and(
              keys.stream().map(key -> Aggregation.isGroupedBy(key, set.contains(key))).toList()));
      branches.add(build(function, call, set, null));
    }
    branches.add(Coercions.NULL);
    return Conditions.caseWhen(branches);
  }

  private Expr build(
      AggregateFunction function,
      Syntax.Call call,
      List<Expr> groups,
      Aggregation.@Nullable Over over) {
    List<Expr> args = expressions.bind(call.args());
    Expr filter = call.filter() == null ? null : expressions.condition(call.filter());
    if (filter != null && !args.isEmpty() && !args.get(0).args().isEmpty()) {
      // Some databases compute the argument before they filter, and would raise its errors.
      args.set(0, Conditions.caseWhen(List.of(filter, args.get(0), Coercions.NULL)));
    }

    Aggregation how =
        new Aggregation(
            call.distinct(),
            filter,
            call.order().stream().map(key -> orderKey(key, call, args)).toList(),
            call.keep().stream().map(expressions::sortKey).toList(),
            call.ignoreNulls(),
            groups,
            over);
    return function.build(args, how);
  }

  /** With DISTINCT the order must be by the very argument, not by a second binding of it. */
  private SortKey orderKey(Syntax.OrderKey key, Syntax.Call call, List<Expr> args) {
    return call.distinct() && !args.isEmpty() && SameSyntax.test(key.value(), call.args().get(0))
        ? new SortKey(Expressions.settled(args.get(0)), key.descending(), key.nullsFirst())
        : expressions.sortKey(key);
  }

  private Expr windowed(AggregateFunction function, Syntax.Call call, Window window) {
    List<Expr> partition = window.partition.stream().map(expressions::value).toList();
    List<SortKey> order =
        window.order.stream()
            .map(key -> expressions.sortKey(Syntax.of(key, Syntax.OrderKey.class)))
            .toList();
    WindowCall.Frame frame = function.takesFrame() ? frame(window.framed, order) : null;
    // A constant orders nothing, and some databases would read it as a position.
    if (frame == null || frame.rows()) {
      order = order.stream().filter(key -> !(key.value() instanceof Literal)).toList();
    }
    partition = partition.stream().filter(key -> !(key instanceof Literal)).toList();
    return build(function, call, partition, new Aggregation.Over(order, frame));
  }

  private Window window(SqlNode over, int depth) {
    if (over instanceof SqlIdentifier identifier) {
      Name name = Name.of(identifier, 0);
      for (SqlNode declared : expressions.block.windows) {
        if (depth < Limits.INLINING_DEPTH
            && name.matches(requireNonNull(((SqlWindow) declared).getDeclName()).getSimple())) {
          return window(declared, depth + 1);
        }
      }
      throw new Failure("42704", "window " + name + " does not exist").at(name.position());
    }
    SqlWindow own = (SqlWindow) over;
    SqlIdentifier reference = own.getRefName();
    if (reference == null) {
      return new Window(own.getPartitionList().getList(), own.getOrderList().getList(), own);
    }
    Window base = window(reference, depth);
    if (!own.getPartitionList().isEmpty()
        || (!own.getOrderList().isEmpty() && !base.order.isEmpty())) {
      throw new Failure(
          "42P20", "a window cannot change the PARTITION BY or ORDER BY of the one that it names");
    }
    return new Window(
        base.partition,
        base.order.isEmpty() ? own.getOrderList().getList() : base.order,
        own.getLowerBound() == null ? base.framed : own);
  }

  private WindowCall.@Nullable Frame frame(SqlWindow window, List<SortKey> order) {
    SqlNode lower = window.getLowerBound();
    SqlNode upper = window.getUpperBound();
    if (lower == null) {
      return null;
    }
    WindowCall.Bound start = bound(lower, window.isRows(), order);
    WindowCall.Bound end =
        upper == null
            ? new WindowCall.Bound(Side.CURRENT_ROW, null)
            : bound(upper, window.isRows(), order);
    if (start.side().compareTo(end.side()) > 0
        || SqlWindow.isUnboundedFollowing(lower)
        || (upper != null && SqlWindow.isUnboundedPreceding(upper))) {
      throw new Failure("42P20", "a window's frame cannot start after it ends");
    }
    return new WindowCall.Frame(window.isRows(), start, end);
  }

  private WindowCall.Bound bound(SqlNode bound, boolean rows, List<SortKey> order) {
    if (!(bound instanceof SqlCall call)) {
      return new WindowCall.Bound(
          SqlWindow.isCurrentRow(bound)
              ? Side.CURRENT_ROW
              : SqlWindow.isUnboundedPreceding(bound) ? Side.PRECEDING : Side.FOLLOWING,
          null);
    }
    if (!rows
        && (order.size() != 1
            || !(order.get(0).value().type().isNumber()
                || Conversions.isMoment(order.get(0).value().type())))) {
      throw new Failure("42P20", "RANGE with an offset needs one ORDER BY key, a number or a date");
    }
    Expr offset = expressions.bind(call.<SqlNode>operand(0));
    if (offset instanceof Interval interval && !rows) {
      offset = interval.inExactDays();
    }
    if (!(offset instanceof Literal literal && literal.value() instanceof Number size)) {
      throw Failure.unsupported(
          "a frame's offset other than a literal number, or an interval of days or less,");
    }
    if (size.doubleValue() < 0 || (rows && !literal.type().isInteger())) {
      throw new Failure("22013", "a frame's offset must not be negative, nor a fraction of a row");
    }
    return new WindowCall.Bound(
        call.getKind() == SqlKind.PRECEDING ? Side.PRECEDING : Side.FOLLOWING, literal);
  }
}
