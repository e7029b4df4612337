/** The typed relational algebra that binding produces, planning rearranges and dialects print. */
@NullMarked
package dev.farjoin.algebra;

import org.jspecify.annotations.NullMarked;
