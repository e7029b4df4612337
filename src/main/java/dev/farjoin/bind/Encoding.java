package dev.farjoin.bind;

import static java.util.Objects.requireNonNull;

import dev.farjoin.algebra.Calls;
import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Expr.Subquery;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rels;
import dev.farjoin.algebra.SortKey;
import dev.farjoin.algebra.Type;
import dev.farjoin.bind.function.Aggregated;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * Writes a typed SELECT as Calcite's tree, and reads Calcite's expressions back. Calcite sees the
 * structure of each expression, which is what grouping is about; its operators are opaque and its
 * values all of one type, so that Calcite neither casts nor simplifies anything.
 */
final class Encoding {
  static final String TABLE = "input";
  private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

  /** Stands in a template for an argument that is an operand. */
  private static final Column HOLE = new Column("?", Type.BOOLEAN);

  private final Set<Column> available;
  private final Map<Column, Integer> used = new LinkedHashMap<>();
  private final Map<Expr, SqlOperator> operators = new HashMap<>();
  private final Map<String, Expr> templates = new HashMap<>();
  private final IdentityHashMap<SqlNode, Expr> aggregates = new IdentityHashMap<>();

  /** An operator whose meaning Calcite does not know. */
  private static final class Scalar extends SqlFunction {
    Scalar(String name) {
      super(
          name,
          SqlKind.OTHER_FUNCTION,
          binding -> Calcite.VALUE,
          null,
          null,
          SqlFunctionCategory.SYSTEM);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
      return Calcite.VALUE;
    }
  }

  /** An aggregate whose filter and order are among its operands. */
  private static final class Aggregate extends SqlAggFunction {
    Aggregate(String name) {
      super(
          name,
          null,
          SqlKind.OTHER_FUNCTION,
          binding -> Calcite.VALUE,
          null,
          null,
          SqlFunctionCategory.SYSTEM,
          false,
          false,
          Optionality.FORBIDDEN);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
      return Calcite.VALUE;
    }
  }

  Encoding(Rel input) {
    available = new HashSet<>(input.columns());
  }

  /** The input's columns that the tree names, in the order of Calcite's table. */
  List<Column> columns() {
    return List.copyOf(used.keySet());
  }

  static String fieldName(int index) {
    return "c" + index;
  }

  /** The column or aggregate that a node of the tree stands for, or null. */
  @Nullable Expr origin(SqlNode node) {
    return node instanceof SqlIdentifier name && name.names.size() == 2
        ? columns().get(Integer.parseInt(name.names.get(1).substring(1)))
        : aggregates.get(node);
  }

  SqlSelect encode(TypedSelect select) {
    Grouping grouping = select.grouping();
    return new SqlSelect(
        NOWHERE,
        list(select.distinct() ? List.of(SqlSelectKeyword.DISTINCT.symbol(NOWHERE)) : List.of()),
        nodes(select.values()),
        new SqlIdentifier(TABLE, NOWHERE),
        select.where().isEmpty() ? null : node(Calls.and(select.where())),
        grouping == null ? null : encode(grouping),
        select.having() == null ? null : node(select.having()),
        null,
        null,
        select.order().isEmpty()
            ? null
            : nodes(select.order().stream().map(SortKey::value).toList()),
        null,
        null,
        null);
  }

  private SqlNodeList encode(Grouping grouping) {
    if (grouping.isPlain() && !grouping.keys().isEmpty()) {
      return nodes(grouping.keys());
    }
    List<SqlNode> sets =
        grouping.sets().stream()
            .map(set -> set.isEmpty() ? nodes(set) : SqlStdOperatorTable.ROW.createCall(nodes(set)))
            .toList();
    return list(
        grouping.isPlain()
            ? sets
            : List.of(SqlStdOperatorTable.GROUPING_SETS.createCall(NOWHERE, sets)));
  }

  private SqlNodeList nodes(List<Expr> values) {
    return list(values.stream().map(this::node).toList());
  }

  private static SqlNodeList list(List<? extends SqlNode> nodes) {
    return new SqlNodeList(nodes, NOWHERE);
  }

  private SqlNode node(Expr value) {
    SqlNode node = varying(value);
    return node == null ? call(value, List.of()) : node;
  }

  /** Null where the value is the same for all rows and groups, and so stays in its template. */
  private @Nullable SqlNode varying(Expr value) {
    if (value instanceof Column column) {
      return available.contains(column) ? identifier(column) : null;
    }
    List<SqlNode> operands = new ArrayList<>();
    List<Expr> args = new ArrayList<>(value.args().size());
    for (Expr arg : value.args()) {
      SqlNode operand = value instanceof Aggregated ? node(arg) : varying(arg);
      args.add(operand == null ? arg : HOLE);
      if (operand != null) {
        operands.add(operand);
      }
    }
    if (value instanceof Subquery subquery) {
      // These must be grouped too. Keys keep their columns, so nothing in the subquery changes.
      Rels.outerColumns(subquery.query()).stream()
          .filter(available::contains)
          .map(this::identifier)
          .forEach(operands::add);
    }
    if (value instanceof Aggregated) {
      SqlNode call = call(value.withArgs(args), operands);
      aggregates.put(call, value);
      return call;
    }
    return operands.isEmpty() ? null : call(value.withArgs(args), operands);
  }

  private SqlNode identifier(Column column) {
    used.putIfAbsent(column, used.size());
    return new SqlIdentifier(List.of(TABLE, fieldName(requireNonNull(used.get(column)))), NOWHERE);
  }

  private SqlNode call(Expr template, List<SqlNode> operands) {
    SqlOperator operator =
        operators.computeIfAbsent(
            template,
            key -> {
              String name = "F" + templates.size();
              templates.put(name, template);
              return template instanceof Aggregated ? new Aggregate(name) : new Scalar(name);
            });
    return new SqlBasicCall(operator, operands, NOWHERE);
  }

  /** One of Calcite's expressions over these fields. */
  Expr decode(RexNode node, List<Expr> fields) {
    if (node instanceof RexInputRef field) {
      return fields.get(field.getIndex());
    } else if (node instanceof RexCall call) {
      return decode(
          call.getOperator(),
          call.getOperands().stream().map(operand -> decode(operand, fields)).toList());
    }
    // Calcite adds a literal only where an operator would have no columns.
    return Literal.TRUE;
  }

  Expr decode(SqlOperator operator, List<Expr> operands) {
    Expr template = requireNonNull(templates.get(operator.getName()));
    Iterator<Expr> next = operands.iterator();
    return operands.isEmpty()
        ? template
        : template.withArgs(
            template.args().stream().map(arg -> arg == HOLE ? next.next() : arg).toList());
  }
}
