/** Plans and run figures, as text and HTML. */
@NullMarked
package dev.farjoin.explain;

import org.jspecify.annotations.NullMarked;
