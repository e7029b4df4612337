/** Links to another Farjoin, or to this one, through its server. */
@NullMarked
package dev.farjoin.site.farjoin;

import org.jspecify.annotations.NullMarked;
