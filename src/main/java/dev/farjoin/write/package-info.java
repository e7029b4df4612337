/** Plans and runs the statements that change tables. */
@NullMarked
package dev.farjoin.write;

import org.jspecify.annotations.NullMarked;
