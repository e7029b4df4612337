package dev.farjoin.algebra;

import dev.farjoin.algebra.Expr.Subquery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Builds, walks and rewrites trees of operators. */
public final class Rels {
  private Rels() {}

  public static Rel filter(Rel input, List<Expr> conditions) {
    return conditions.isEmpty() ? input : new Rel.Filter(input, List.copyOf(conditions));
  }

  /** Exactly these of the input's columns, in this order. */
  public static Rel keep(Rel input, List<Column> columns) {
    return input.columns().equals(columns)
        ? input
        : new Rel.Project(input, columns, List.copyOf(columns));
  }

  /** The input's columns and some new ones. */
  public static Rel extend(Rel input, Map<Column, Expr> added) {
    if (added.isEmpty()) {
      return input;
    }
    List<Column> columns = new ArrayList<>(input.columns());
    List<Expr> values = new ArrayList<>(columns);
    added.forEach(
        (column, value) -> {
          columns.add(column);
          values.add(value);
        });
    return new Rel.Project(input, columns, values);
  }

  /** The operator's own expressions. */
  public static List<Expr> expressions(Rel rel) {
    List<Expr> found = new ArrayList<>();
    rel.mapExpressions(
        expr -> {
          found.add(expr);
          return expr;
        });
    return found;
  }

  /** The bodies of the subqueries in the operator's own expressions. */
  public static List<Rel> subqueries(Rel rel) {
    List<Rel> found = new ArrayList<>();
    for (Expr expr : expressions(rel)) {
      Exprs.forEach(
          expr,
          part -> {
            if (part instanceof Subquery subquery) {
              found.add(subquery.query());
            }
          });
    }
    return found;
  }

  /** Visits every operator, those of subqueries included, and each shared definition once. */
  public static void forEach(Rel rel, Consumer<Rel> visit) {
    forEach(rel, visit, new HashSet<>());
  }

  private static void forEach(Rel rel, Consumer<Rel> visit, Set<Rel.Shared.Definition> seen) {
    visit.accept(rel);
    if (rel instanceof Rel.Shared shared && seen.add(shared.definition())) {
      forEach(shared.definition().query(), visit, seen);
    }
    rel.inputs().forEach(input -> forEach(input, visit, seen));
    subqueries(rel).forEach(query -> forEach(query, visit, seen));
  }

  /** Every operator of one class, found as by {@link #forEach}. */
  public static <T extends Rel> List<T> find(Rel rel, Class<T> kind) {
    List<T> found = new ArrayList<>();
    forEach(
        rel,
        node -> {
          if (kind.isInstance(node)) {
            found.add(kind.cast(node));
          }
        });
    return found;
  }

  public static Rel mapInputs(Rel rel, UnaryOperator<Rel> change) {
    return rel.inputs().isEmpty()
        ? rel
        : rel.withInputs(rel.inputs().stream().map(change).toList());
  }

  /** Changes the bodies of the subqueries in the operator's own expressions. */
  public static Rel mapSubqueries(Rel rel, UnaryOperator<Rel> change) {
    return rel.mapExpressions(
        expr ->
            Exprs.rewrite(
                expr,
                part ->
                    part instanceof Subquery subquery
                        ? new Subquery(
                            subquery.form(), subquery.args(), change.apply(subquery.query()))
                        : part));
  }

  /** Changes every operator, inputs and subqueries first; shared definitions are left alone. */
  public static Rel rewrite(Rel rel, UnaryOperator<Rel> change) {
    UnaryOperator<Rel> below = child -> rewrite(child, change);
    return change.apply(mapSubqueries(mapInputs(rel, below), below));
  }

  /** Replaces parameters, or columns that come from outside, everywhere but shared definitions. */
  public static Rel substitute(Rel rel, Map<? extends Expr, ? extends Expr> replacements) {
    return mapInputs(rel, input -> substitute(input, replacements))
        .mapExpressions(expr -> Exprs.substitute(expr, replacements));
  }

  /** The columns that it uses but does not define: empty unless it is correlated. */
  public static Set<Column> outerColumns(Rel rel) {
    Set<Column> outer = new LinkedHashSet<>(Exprs.columns(expressions(rel)));
    rel.inputs().forEach(input -> outer.addAll(outerColumns(input)));
    if (!outer.isEmpty()) {
      rel.inputs().forEach(input -> input.columns().forEach(outer::remove));
    }
    return outer;
  }

  public static boolean isVolatile(Rel rel) {
    return expressions(rel).stream().anyMatch(Exprs::isVolatile)
        || rel.inputs().stream().anyMatch(Rels::isVolatile);
  }
}
