/** The errors that users read. */
@NullMarked
package dev.farjoin.error;

import org.jspecify.annotations.NullMarked;
