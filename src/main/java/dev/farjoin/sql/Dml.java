package dev.farjoin.sql;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The statements that change rows. Hints are the text of the hint comment, or empty. */
public sealed interface Dml extends Statement {
  /** The table that is written. */
  record Target(ObjectName table, @Nullable Name alias) {}

  /** {@code column = value}, or {@code (columns) = (query)}. */
  record Assignment(List<Name> columns, SqlNode value) {}

  /** INSERT; the columns are empty where it names none, and the rows null for DEFAULT VALUES. */
  record Insert(ObjectName table, List<Name> columns, @Nullable SqlNode rows, String hints)
      implements Dml {}

  /** {@code UPDATE ... SET ... [FROM ...] [WHERE ...]}. */
  record Update(
      Target target,
      List<Assignment> assignments,
      @Nullable SqlNode from,
      @Nullable SqlNode where,
      String hints)
      implements Dml {}

  /** {@code DELETE [FROM] ... [USING ...] [WHERE ...]}. */
  record Delete(Target target, @Nullable SqlNode using, @Nullable SqlNode where, String hints)
      implements Dml {}

  /** MERGE. */
  record Merge(Target target, SqlNode source, SqlNode on, List<When> clauses, String hints)
      implements Dml {}

  /** What a clause of MERGE does. */
  enum Action {
    UPDATE,
    DELETE,
    INSERT
  }

  /**
   * A clause of MERGE. An INSERT that names no columns has assignments without any.
   *
   * @param condition from {@code WHEN ... AND}, or Oracle's trailing WHERE
   * @param deleteWhere Oracle's {@code DELETE WHERE} after an UPDATE, which sees the new values
   */
  record When(
      Action action,
      @Nullable SqlNode condition,
      List<Assignment> assignments,
      @Nullable SqlNode deleteWhere) {}

  /** TRUNCATE [TABLE]. */
  record Truncate(ObjectName table) implements Dml {}
}
