package dev.farjoin.bind;

import dev.farjoin.algebra.Expr;
import dev.farjoin.error.Failure;
import dev.farjoin.sql.Limits;
import dev.farjoin.sql.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * A GROUP BY, or a part of one.
 *
 * @param operator ROLLUP, CUBE, GROUPING SETS, or ROW for a list; null for a single key
 */
record Grouping(@Nullable SqlOperator operator, List<Grouping> parts, List<Expr> keys) {
  /** All rows as one group. */
  static final Grouping WHOLE = new Grouping(SqlStdOperatorTable.ROW, List.of(), List.of());

  static Grouping of(SqlNodeList clause, Function<SqlNode, Expr> key) {
    Grouping grouping = of(SqlStdOperatorTable.ROW, clause.getList(), key);
    Limits.check((long) grouping.sets(), Limits.GROUPING_SETS, "grouping sets");
    return grouping;
  }

  private static Grouping of(
      SqlOperator operator, List<SqlNode> nodes, Function<SqlNode, Expr> key) {
    List<Grouping> parts = new ArrayList<>();
    for (SqlNode node : nodes) {
      Grouping part = part(node, key);
      boolean flat = operator.getKind() == SqlKind.ROW && operator.equals(part.operator);
      parts.addAll(flat ? part.parts : List.of(part));
    }
    return new Grouping(
        operator, parts, parts.stream().flatMap(part -> part.keys.stream()).distinct().toList());
  }

  private static Grouping part(SqlNode node, Function<SqlNode, Expr> key) {
    if (node instanceof SqlNodeList) {
      return WHOLE;
    } else if (Syntax.of(node) instanceof Syntax.Row row) {
      return of(SqlStdOperatorTable.ROW, row.values(), key);
    }
    return switch (node.getKind()) {
      case ROLLUP, CUBE, GROUPING_SETS ->
          of(((SqlCall) node).getOperator(), ((SqlCall) node).getOperandList(), key);
      case GROUP_BY_DISTINCT ->
          throw Failure.unsupported("GROUP BY DISTINCT").at(Binding.position(node));
      default -> new Grouping(null, List.of(), List.of(key.apply(node)));
    };
  }

  boolean isPlain() {
    return parts.stream().allMatch(part -> part.operator == null);
  }

  private double sets() {
    return switch (operator == null ? SqlKind.ROW : operator.getKind()) {
      case ROLLUP -> parts.size() + 1;
      case CUBE -> Math.pow(2, parts.size());
      case GROUPING_SETS -> parts.stream().mapToDouble(Grouping::sets).sum();
      default -> parts.stream().mapToDouble(Grouping::sets).reduce(1, (a, b) -> a * b);
    };
  }
}
