/** The nodes that turn a tree of operators into a plan: steps, and references to their results. */
@NullMarked
package dev.farjoin.plan.step;

import org.jspecify.annotations.NullMarked;
