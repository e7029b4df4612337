/** The search over join order and site. */
@NullMarked
package dev.farjoin.plan.place;

import org.jspecify.annotations.NullMarked;
