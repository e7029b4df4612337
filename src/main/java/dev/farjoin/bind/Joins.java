package dev.farjoin.bind;

import dev.farjoin.algebra.Calls;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Exprs;
import dev.farjoin.algebra.Op;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rels;
import dev.farjoin.bind.function.Comparisons;
import dev.farjoin.bind.function.Functions;
import dev.farjoin.error.Failure;
import dev.farjoin.sql.Name;
import dev.farjoin.sql.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Binds a FROM clause. */
final class Joins {
  private final Binding binding;
  private final Scope outer;

  Joins(Binding binding, Scope outer) {
    this.binding = binding;
    this.outer = outer;
  }

  /** The items between its commas. */
  List<From> items(SqlNode from) {
    Deque<SqlNode> nodes = new ArrayDeque<>();
    SqlNode left = from;
    while (left instanceof SqlJoin join && join.getJoinType() == JoinType.COMMA) {
      nodes.addFirst(join.getRight());
      left = join.getLeft();
    }
    nodes.addFirst(left);
    List<From> items = new ArrayList<>();
    From before = From.NONE;
    for (SqlNode node : nodes) {
      From item = bind(node, before);
      items.add(item);
      before = before.and(item);
    }
    return items;
  }

  /** Binds a part of it; what stands before is in reach of lateral items. */
  From bind(SqlNode node, From before) {
    if (node instanceof SqlJoin join) {
      return join(join, before);
    }
    Syntax.From item = Syntax.of(node, Syntax.From.class);
    Relations relations = new Relations(binding);
    if (!(item.source() instanceof SqlJoin) && !(Syntax.of(item.source()) instanceof Syntax.From)) {
      return relations.bind(item, outer, outer.enter(before));
    }
    From inner = bind(item.source(), before);
    Name alias = item.alias();
    return alias == null
        ? inner
        : relations.alias(
            alias.text(), new Rows(inner.rel(), inner.visible(), inner.order()), item);
  }

  private From join(SqlJoin join, From before) {
    From left = bind(join.getLeft(), before);
    From right = bind(join.getRight(), before.and(left));
    From both = left.and(right);
    JoinType type = join.getJoinType();
    SqlNode condition = join.getCondition();
    List<Expr> conditions = new ArrayList<>();
    List<Output> visible = both.visible();
    if (join.isNatural() || condition instanceof SqlNodeList) {
      if (join.isNatural() && condition != null) {
        throw new Failure("42601", "a NATURAL join takes neither ON nor USING")
            .at(Binding.position(join));
      }
      List<Name> names =
          condition instanceof SqlNodeList list
              ? list.stream().map(name -> Name.of((SqlIdentifier) name, 0)).toList()
              : shared(left, right, Binding.position(join));
      visible = merge(names, left, right, type, conditions);
    } else if (condition != null) {
      Expr test = new Expressions(binding, outer.enter(both), Clause.ON).condition(condition);
      conditions.addAll(test.equals(Literal.TRUE) ? List.of() : List.of(test));
    } else if (type != JoinType.CROSS && type != JoinType.COMMA) {
      throw new Failure("42601", "this join needs ON or USING")
          .withHint("For every pair of rows, write CROSS JOIN.")
          .at(Binding.position(join));
    }
    if ((type == JoinType.RIGHT || type == JoinType.FULL)
        && !Collections.disjoint(Rels.outerColumns(right.rel()), left.rel().columns())) {
      throw new Failure(
              "42P10", "the right side of a " + type + " join cannot use the left side's columns")
          .at(Binding.position(join));
    }
    Rel rel =
        switch (type) {
          case LEFT -> of(Rel.Join.Kind.LEFT, left.rel(), right.rel(), conditions);
          case RIGHT -> of(Rel.Join.Kind.LEFT, right.rel(), left.rel(), conditions);
          case FULL -> of(Rel.Join.Kind.FULL, left.rel(), right.rel(), conditions);
          default -> of(Rel.Join.Kind.INNER, left.rel(), right.rel(), conditions);
        };
    return new From(rel, both.ranges(), visible, List.of());
  }

  static Rel of(Rel.Join.Kind kind, Rel left, Rel right, List<Expr> conditions) {
    List<Expr> plain = new ArrayList<>();
    List<Expr> pending = new ArrayList<>();
    for (Expr condition : conditions) {
      Exprs.terms(condition, Op.AND)
          .forEach(term -> (Staging.isPending(term) ? pending : plain).add(term));
    }
    List<Expr> on = new ArrayList<>(new Staging(left).stage(plain));
    if (kind == Rel.Join.Kind.INNER) {
      return Staging.filter(new Rel.Join(kind, left, right, on), pending);
    }
    if (!pending.isEmpty()) {
      on.addAll(Exprs.terms(Staging.enclose(Calls.and(pending)), Op.AND));
    }
    return new Rel.Join(kind, left, right, on);
  }

  private static List<Name> shared(From left, From right, int position) {
    return left.visible().stream()
        .map(column -> new Name(column.name(), false, position))
        .filter(name -> right.visible().stream().anyMatch(column -> name.matches(column.name())))
        .toList();
  }

  /** The columns after USING: each named one once, then the rest. Adds the join's conditions. */
  private List<Output> merge(
      List<Name> names, From left, From right, JoinType type, List<Expr> conditions) {
    List<Output> merged = new ArrayList<>();
    List<Output> rest = new ArrayList<>(left.visible());
    rest.addAll(right.visible());
    for (Name name : names) {
      Output first = side(left, name);
      Output second = side(right, name);
      if (!rest.remove(first) || !rest.remove(second)) {
        throw new Failure("42701", "column " + name + " is named twice").at(name.position());
      }
      List<Expr> pair = List.of(first.referenced(), second.referenced());
      try {
        conditions.add(Comparisons.compare(Op.EQUALS, pair.get(0), pair.get(1)));
        Expr value =
            type == JoinType.FULL
                ? Functions.call("COALESCE", pair)
                : pair.get(type == JoinType.RIGHT ? 1 : 0);
        merged.add(new Output(first.name(), value));
      } catch (Failure failure) {
        throw failure.at(name.position());
      }
    }
    merged.addAll(rest);
    return merged;
  }

  private static Output side(From side, Name name) {
    Scope scope = Scope.EMPTY.enter(side);
    Output column = scope.own(name);
    if (column == null) {
      throw scope.unknownColumn(name);
    }
    return column;
  }
}
