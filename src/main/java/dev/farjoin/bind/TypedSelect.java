package dev.farjoin.bind;

import dev.farjoin.algebra.Expr;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SELECT over one input, with its names resolved and its expressions typed. */
record TypedSelect(
    Rel input,
    List<Expr> where,
    @Nullable Grouping grouping,
    @Nullable Expr having,
    List<Expr> values,
    @Nullable Expr qualify,
    boolean distinct,
    List<SortKey> order) {}
