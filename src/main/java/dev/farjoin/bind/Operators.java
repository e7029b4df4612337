package dev.farjoin.bind;

import dev.farjoin.algebra.Calls;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Op;
import dev.farjoin.bind.function.Arithmetic;
import dev.farjoin.bind.function.Comparisons;
import dev.farjoin.bind.function.Conditions;
import dev.farjoin.bind.function.Functions;
import dev.farjoin.error.Failure;
import dev.farjoin.sql.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/** Binds the operators that Calcite's grammar reads. */
final class Operators {
  private final Expressions expressions;

  Operators(Expressions expressions) {
    this.expressions = expressions;
  }

  /** The operands of a chain of one operator, found without recursion, as chains can be long. */
  static List<SqlNode> chain(SqlNode node, Predicate<SqlCall> link) {
    Deque<SqlNode> operands = new ArrayDeque<>();
    SqlNode left = node;
    while (left instanceof SqlCall call && link.test(call)) {
      operands.addFirst(call.operand(1));
      left = call.operand(0);
    }
    operands.addFirst(left);
    return new ArrayList<>(operands);
  }

  static List<SqlNode> terms(SqlNode node, SqlKind connective) {
    List<SqlNode> terms = new ArrayList<>();
    for (SqlNode operand : chain(node, call -> call.getKind() == connective)) {
      terms.addAll(operand.getKind() == connective ? terms(operand, connective) : List.of(operand));
    }
    return terms;
  }

  Expr bind(SqlCall call) {
    SqlKind kind = call.getKind();
    return switch (kind) {
      case AND, OR -> {
        List<Expr> terms = terms(call, kind).stream().map(expressions::condition).toList();
        yield kind == SqlKind.AND ? Calls.and(terms) : Calls.or(terms);
      }
      case NOT -> Conditions.not(expressions.condition(call.operand(0)));
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          compare(comparison(kind), call);
      case IS_NOT_DISTINCT_FROM -> compare(Op.NOT_DISTINCT, call);
      case IS_DISTINCT_FROM -> Conditions.not(compare(Op.NOT_DISTINCT, call));
      case IN -> in(call);
      case NOT_IN -> Conditions.not(in(call));
      case SOME, ALL -> quantified(call);
      case EXISTS -> new Subqueries(expressions).exists(call.operand(0));
      default ->
          expressions.apply(expressions.bind(call.getOperandList()), args -> scalar(call, args));
    };
  }

  private static Expr scalar(SqlCall call, List<Expr> args) {
    Expr first = args.get(0);
    return switch (call.getKind()) {
      case PLUS -> Arithmetic.add(first, args.get(1));
      case MINUS -> Arithmetic.subtract(first, args.get(1));
      case TIMES -> Arithmetic.multiply(first, args.get(1));
      case DIVIDE -> Arithmetic.divide(first, args.get(1));
      case MOD -> Arithmetic.mod(first, args.get(1));
      case PLUS_PREFIX -> first;
      case MINUS_PREFIX -> Arithmetic.negate(first);
      case IS_NULL, IS_UNKNOWN -> Conditions.isNull(first);
      case IS_NOT_NULL -> Conditions.isNotNull(first);
      case IS_TRUE -> Conditions.is(first, true);
      case IS_FALSE -> Conditions.is(first, false);
      case IS_NOT_TRUE -> Conditions.not(Conditions.is(first, true));
      case IS_NOT_FALSE -> Conditions.not(Conditions.is(first, false));
      case BETWEEN -> between((SqlBetweenOperator) call.getOperator(), args);
      case LIKE -> {
        SqlLikeOperator like = (SqlLikeOperator) call.getOperator();
        Expr test =
            Conditions.like(
                first, args.get(1), args.size() > 2 ? args.get(2) : null, !like.isCaseSensitive());
        yield like.isNegated() ? Conditions.not(test) : test;
      }
      default -> named(call.getOperator().getName(), args);
    };
  }

  private static Expr named(String operator, List<Expr> args) {
    return switch (operator) {
      case "||" -> Conditions.concat(args);
      case "~", "~*", "!~", "!~*" -> {
        Expr flags = Literal.of(operator.endsWith("*") ? "i" : "c");
        Expr test = Functions.call("REGEXP_LIKE", List.of(args.get(0), args.get(1), flags));
        yield operator.startsWith("!") ? Conditions.not(test) : test;
      }
      default ->
          throw Failure.unsupported(operator.equals("DOT") ? "a field of a value" : operator);
    };
  }

  private static Expr between(SqlBetweenOperator operator, List<Expr> args) {
    Expr test = within(args.get(0), args.get(1), args.get(2));
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      test = Calls.or(List.of(test, within(args.get(0), args.get(2), args.get(1))));
    }
    return operator.isNegated() ? Conditions.not(test) : test;
  }

  private static Expr within(Expr value, Expr low, Expr high) {
    return Calls.and(
        List.of(
            Comparisons.compare(Op.GREATER_OR_EQUAL, value, low),
            Comparisons.compare(Op.LESS_OR_EQUAL, value, high)));
  }

  private Expr compare(Op op, SqlCall call) {
    List<Expr> left = row(call.operand(0));
    SqlNode other = call.operand(1);
    List<Expr> right =
        left.size() > 1 && other.isA(SqlKind.QUERY)
            ? new Subqueries(expressions).row(other)
            : row(other);
    return left.size() == 1 && right.size() == 1
        ? expressions.apply(
            List.of(left.get(0), right.get(0)),
            pair -> Comparisons.compare(op, pair.get(0), pair.get(1)))
        : Comparisons.compare(op, left, right);
  }

  private List<Expr> row(SqlNode node) {
    return Syntax.of(node) instanceof Syntax.Row row
        ? expressions.bind(row.values())
        : List.of(expressions.bind(node));
  }

  private Expr in(SqlCall call) {
    List<Expr> left = row(call.operand(0));
    if (!(call.operand(1) instanceof SqlNodeList items)) {
      return new Subqueries(expressions).in(left, call.operand(1));
    }
    if (left.size() > 1) {
      return anyOf(Op.EQUALS, left, items);
    }
    List<Expr> values = new ArrayList<>(left);
    values.addAll(expressions.bind(items.getList()));
    return expressions.apply(values, Comparisons::in);
  }

  private Expr anyOf(Op op, List<Expr> left, SqlNodeList items) {
    return Calls.or(items.stream().map(item -> Comparisons.compare(op, left, row(item))).toList());
  }

  /** ALL holds where the opposite comparison holds for none. */
  private Expr quantified(SqlCall call) {
    SqlKind written = ((SqlQuantifyOperator) call.getOperator()).comparisonKind;
    boolean all = call.getKind() == SqlKind.ALL;
    Op op = comparison(all ? written.negateNullSafe() : written);
    Expr any;
    if (op == Op.EQUALS) {
      any = in(call);
    } else if (call.operand(1) instanceof SqlNodeList items) {
      any = anyOf(op, row(call.operand(0)), items);
    } else {
      any =
          new Subqueries(expressions)
              .any(op, expressions.bind(call.<SqlNode>operand(0)), call.operand(1));
    }
    return all ? Conditions.not(any) : any;
  }

  private static Op comparison(SqlKind kind) {
    return Op.valueOf(kind.name().replace("_THAN", ""));
  }
}
