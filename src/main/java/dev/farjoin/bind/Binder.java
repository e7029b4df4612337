package dev.farjoin.bind;

import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Query;
import dev.farjoin.algebra.Type;
import dev.farjoin.error.Failure;
import dev.farjoin.sql.Ddl;
import dev.farjoin.sql.Dml;
import dev.farjoin.sql.Fragment;
import dev.farjoin.sql.Parsed;

/** Binds one statement. Its failures show the line and column that they are about. */
public final class Binder {
  public Binder(Namespace namespace, Parsed statement, Binds binds) {}

  public Bound<Query> query(Fragment query) {
    throw Failure.unsupported("binding");
  }

  /** Binds INSERT, UPDATE, DELETE or MERGE; TRUNCATE becomes a DELETE of every row. */
  public Bound<Change> change(Dml statement) {
    throw Failure.unsupported("binding");
  }

  /** Binds an expression that uses no columns, such as a default, for a column of this type. */
  public Bound<Expr> expression(Fragment expression, Type wanted) {
    throw Failure.unsupported("binding");
  }

  /** Checks the body of a function written in SQL. */
  public Bound<Ddl.CreateFunction> function(Ddl.CreateFunction definition) {
    throw Failure.unsupported("binding");
  }
}
