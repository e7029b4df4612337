package dev.farjoin.bind;

import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Expr.Parameter;
import dev.farjoin.error.Failure;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a statement's binds, by position: nulls, or of the classes that kinds name. */
public final class Binds {
  public static final Binds NONE = new Binds(List.of());

  private final List<@Nullable Object> values;

  /** Values that are left out count as NULL, so that a statement can be described without any. */
  public Binds(List<? extends @Nullable Object> values) {
    this.values = new ArrayList<>(values);
  }

  /** Binds of equal shape give the same bound statement, so this belongs in a cache's key. */
  public Object shape() {
    return values.size();
  }

  /**
   * The value of a parameter: a bind, the user, or the clock as it was when the statement began.
   */
  public Literal literal(Parameter parameter, ZonedDateTime now, String user) {
    throw Failure.unsupported("binding");
  }
}
