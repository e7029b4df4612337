package dev.farjoin.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.farjoin.algebra.Column;
import dev.farjoin.algebra.Expr;
import dev.farjoin.error.Failure;
import dev.farjoin.sql.Name;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.Resources;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorException;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Has Calcite validate one SELECT, by the rules for grouping, aggregates and DISTINCT, and convert
 * it to relational operators.
 */
final class Calcite {
  private static final RelDataTypeFactory TYPES = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);

  /** The one type that Calcite sees; it suits conditions too. */
  static final RelDataType VALUE =
      TYPES.createTypeWithNullability(TYPES.createSqlType(SqlTypeName.BOOLEAN), true);

  private static final RexBuilder REX = new RexBuilder(TYPES);
  private static final SqlValidator.Config VALIDATION =
      SqlValidator.Config.DEFAULT
          .withTypeCoercionEnabled(false)
          .withCallRewrite(false)
          .withColumnReferenceExpansion(false);
  private static final SqlToRelConverter.Config CONVERSION =
      SqlToRelConverter.config()
          .withExpand(false)
          .withRemoveSortInSubQuery(false)
          .withRelBuilderConfigTransform(builder -> builder.withSimplify(false).withBloat(-1));
  private static final SqlRexConvertlet OPAQUE =
      (context, call) ->
          REX.makeCall(
              call.getParserPosition(),
              VALUE,
              call.getOperator(),
              call.getOperandList().stream().map(context::convertExpression).toList());

  /** A cluster is costly to make, and not for several threads. */
  private static final ThreadLocal<RelOptCluster> CLUSTER =
      ThreadLocal.withInitial(
          () -> RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), REX));

  private final Encoding encoding;
  private final Map<Expr, Integer> positions;
  private List<ImmutableBitSet> groupingSets = List.of();

  Calcite(Encoding encoding, Map<Expr, Integer> positions) {
    this.encoding = encoding;
    this.positions = positions;
  }

  /** The sets of the GROUP BY, with the repeats that Calcite's operator cannot hold. */
  List<ImmutableBitSet> groupingSets() {
    return groupingSets;
  }

  RelNode convert(SqlSelect select) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    schema.add(Encoding.TABLE, table(encoding.columns().size()));
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(schema, List.of(), TYPES, CalciteConnectionConfig.DEFAULT);
    SqlValidator validator = new Validator(catalog);
    SqlSelect validated = (SqlSelect) validator.validate(select);
    return new SqlToRelConverter(
        (type, sql, path, view) -> {
          throw new IllegalStateException("views are expanded before Calcite sees them");
        },
        validator,
        catalog,
        CLUSTER.get(),
        call -> OPAQUE,
        CONVERSION) {
      @Override
      protected RelNode createAggregate(
          Blackboard board,
          ImmutableBitSet keys,
          ImmutableList<ImmutableBitSet> sets,
          List<org.apache.calcite.rel.core.AggregateCall> calls) {
        groupingSets = groupingSets.isEmpty() ? sets : groupingSets;
        return LogicalAggregate.create(requireNonNull(board.root), List.of(), keys, null, calls);
      }
    }.convertSelect(validated, true);
  }

  private static AbstractTable table(int width) {
    return new AbstractTable() {
      @Override
      public RelDataType getRowType(RelDataTypeFactory types) {
        return types.createStructType(
            Collections.nCopies(width + 1, VALUE),
            IntStream.rangeClosed(0, width).mapToObj(Encoding::fieldName).toList());
      }
    };
  }

  /** Words Calcite's findings in terms of what the user wrote. */
  private final class Validator extends SqlValidatorImpl {
    private boolean orderingDistinct;

    Validator(CalciteCatalogReader catalog) {
      super(SqlStdOperatorTable.instance(), catalog, TYPES, VALIDATION);
    }

    /** Calcite would search the whole select list again for each of its items. */
    @Override
    public boolean isAggregate(SqlSelect select) {
      return select.getGroup() != null;
    }

    @Override
    protected void validateOrderList(SqlSelect select) {
      orderingDistinct = select.isDistinct();
      super.validateOrderList(select);
    }

    @Override
    public CalciteContextException newValidationError(
        SqlNode node, Resources.ExInst<SqlValidatorException> error) {
      Expr origin = encoding.origin(node);
      int position = origin == null ? 0 : positions.getOrDefault(origin, 0);
      if (orderingDistinct) {
        throw new Failure(
                "42P10", "with DISTINCT, ORDER BY can use only what is in the select list")
            .at(position);
      } else if (origin instanceof Column column) {
        String name =
            column.name().equals(Block.ROWNUM) ? "ROWNUM" : "column " + Name.quote(column.name());
        throw new Failure("42803", name + " must be in GROUP BY, or inside an aggregate")
            .at(position);
      }
      String message = error.str();
      throw new Failure("42803", Character.toLowerCase(message.charAt(0)) + message.substring(1))
          .at(position);
    }
  }
}
