/** Estimates of size and time. */
@NullMarked
package dev.farjoin.plan.cost;

import org.jspecify.annotations.NullMarked;
