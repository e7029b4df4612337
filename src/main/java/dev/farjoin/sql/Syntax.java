package dev.farjoin.sql;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a query that Farjoin's own productions read. Each sits in Calcite's tree as a leaf,
 * and keeps what was written: meaning is given when it is bound.
 */
public sealed interface Syntax {
  /** What follows SELECT: the text of a hint comment and the values of DISTINCT ON, or none. */
  record Head(String hints, List<SqlNode> distinctOn) implements Syntax {}

  /** The count of {@code FETCH ... WITH TIES}. */
  record WithTies(SqlNode count) implements Syntax {}

  /** An item of a select list, with its source text. */
  record Item(SqlNode value, @Nullable Name alias, String text) implements Syntax {}

  /** A term of an ORDER BY. */
  record OrderKey(SqlNode value, boolean descending, boolean nullsFirst) implements Syntax {}

  /** An item of FROM: a table, file, call, query or join, and what it is called. */
  record From(SqlNode source, boolean lateral, @Nullable Name alias, List<Name> labels)
      implements Syntax {}

  /** A table, view, synonym or WITH query. */
  record Table(ObjectName name) implements Syntax {}

  /** {@code FROM 'path' [WITH (options)]}. */
  record File(String path, Map<String, String> options) implements Syntax {}

  /** An unsigned number. */
  record Numeral(String digits) implements Syntax {}

  /** A string. */
  record Text(String value) implements Syntax {}

  /** {@code X'...'}. */
  record Bytes(String hex) implements Syntax {}

  /** A bind, by its position from 1. */
  record Bind(int number) implements Syntax {}

  /** The word DEFAULT as a value. */
  record Default() implements Syntax {}

  /** {@code (a, b)}. */
  record Row(List<SqlNode> values) implements Syntax {}

  /** CAST, {@code ::}, or a literal such as {@code DATE '2024-01-01'}. */
  record Cast(SqlNode value, TypeName type) implements Syntax {}

  /** {@code column(+)}. */
  record Outer(SqlIdentifier column) implements Syntax {}

  /** CASE; the branches alternate WHEN and THEN. */
  record Case(@Nullable SqlNode subject, List<SqlNode> branches, @Nullable SqlNode otherwise)
      implements Syntax {}

  /** INTERVAL; the units are as in {@code DAY TO SECOND}, or none where the text names them. */
  record Interval(SqlNode amount, List<String> units) implements Syntax {}

  /**
   * A call of a scalar, aggregate, window or table function. {@code COUNT(*)} has no arguments.
   *
   * @param order from WITHIN GROUP, or ORDER BY among the arguments
   * @param keep from {@code KEEP (DENSE_RANK FIRST ORDER BY ...)}; reversed for LAST
   * @param over a window or its name
   */
  record Call(
      ObjectName name,
      List<SqlNode> args,
      boolean distinct,
      List<OrderKey> order,
      List<OrderKey> keep,
      boolean ignoreNulls,
      @Nullable SqlNode filter,
      @Nullable SqlNode over)
      implements Syntax {
    /** Whether it has none of the clauses that only aggregates take. */
    public boolean isPlain() {
      return !distinct
          && order.isEmpty()
          && keep.isEmpty()
          && !ignoreNulls
          && filter == null
          && over == null;
    }
  }

  /** The operator of the leaf that holds a piece of syntax. */
  final class Holder extends SqlSpecialOperator {
    private final Syntax syntax;

    private Holder(Syntax syntax) {
      super("SYNTAX", SqlKind.OTHER);
      this.syntax = syntax;
    }
  }

  static SqlNode node(Syntax syntax, SqlParserPos position) {
    return new SqlBasicCall(new Holder(syntax), List.of(), position);
  }

  /** What a node holds, or null where the node is Calcite's own. */
  static @Nullable Syntax of(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof Holder holder
        ? holder.syntax
        : null;
  }

  /** What a node holds, where the grammar allows only one sort. */
  static <T extends Syntax> T of(SqlNode node, Class<T> sort) {
    return sort.cast(requireNonNull(of(node)));
  }

  /**
   * {@code ||}, which binds as {@code +} does in Oracle, or one of PostgreSQL's match operators.
   */
  static SqlOperator operator(String symbol) {
    int precedence = symbol.equals("||") ? 40 : 32;
    return new SqlBinaryOperator(symbol, SqlKind.OTHER, precedence, true, null, null, null);
  }
}
