/** Resolves a statement's names and types, and lowers it through Calcite to the algebra. */
@NullMarked
package dev.farjoin.bind;

import org.jspecify.annotations.NullMarked;
