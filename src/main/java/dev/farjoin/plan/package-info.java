/** Decides which site does what. */
@NullMarked
package dev.farjoin.plan;

import org.jspecify.annotations.NullMarked;
