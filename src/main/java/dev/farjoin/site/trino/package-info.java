/** Trino clusters, which are only read. */
@NullMarked
package dev.farjoin.site.trino;

import org.jspecify.annotations.NullMarked;
