/** Conversions, formats and regular expressions, on values in Java. */
@NullMarked
package dev.farjoin.bind.value;

import org.jspecify.annotations.NullMarked;
