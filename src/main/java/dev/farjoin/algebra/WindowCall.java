package dev.farjoin.algebra;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function over a window.
 *
 * @param frame null for SQL's default frame, and for functions that take none
 */
public record WindowCall(
    AggregateCall call, List<Expr> partition, List<SortKey> order, @Nullable Frame frame) {

  /** ROWS or RANGE, BETWEEN two bounds. */
  public record Frame(boolean rows, Bound start, Bound end) {}

  /**
   * One end of a frame.
   *
   * @param offset null for UNBOUNDED and CURRENT ROW; a number, which counts days where a RANGE is
   *     ordered by a DATE or TIMESTAMP
   */
  public record Bound(Side side, Expr.@Nullable Literal offset) {}

  /** Where a bound lies. */
  public enum Side {
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING
  }

  public WindowCall map(UnaryOperator<Expr> change) {
    return new WindowCall(
        call.map(change),
        partition.stream().map(change).toList(),
        SortKey.map(order, change),
        frame);
  }
}
