package dev.farjoin.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.jspecify.annotations.Nullable;

/** Builds an expression from a list of operands and operators. */
final class Precedence {
  private Precedence() {}

  /** Calcite's way takes quadratic time, so long chains of OR and AND are cut apart for it. */
  static SqlNode tree(List<@Nullable Object> items) {
    return chain(
        items,
        SqlStdOperatorTable.OR,
        term -> chain(term, SqlStdOperatorTable.AND, Precedence::term));
  }

  private static SqlNode term(List<@Nullable Object> items) {
    Limits.check(items.size() / 2, Limits.EXPRESSION_DEPTH, "operators within each other");
    return SqlParserUtil.toTree(new ArrayList<>(items));
  }

  private static SqlNode chain(
      List<@Nullable Object> items,
      SqlOperator connective,
      Function<List<@Nullable Object>, SqlNode> part) {
    SqlNode tree = null;
    int start = 0;
    int openBetweens = 0;
    for (int i = 0; i <= items.size(); i++) {
      SqlKind kind =
          i < items.size() && items.get(i) instanceof SqlParserUtil.ToTreeListItem item
              ? item.getOperator().getKind()
              : null;
      if (kind == SqlKind.BETWEEN) {
        openBetweens++;
      } else if (kind == SqlKind.AND && openBetweens > 0) {
        openBetweens--;
      } else if (i == items.size() || kind == connective.getKind()) {
        SqlNode next = part.apply(items.subList(start, i));
        tree =
            tree == null
                ? next
                : new SqlBasicCall(connective, List.of(tree, next), tree.getParserPosition());
        start = i + 1;
      }
    }
    return requireNonNull(tree);
  }
}
