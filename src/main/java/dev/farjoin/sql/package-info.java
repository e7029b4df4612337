/** Turns text into statements: the generated parser, the statement grammar and script splitting. */
@NullMarked
package dev.farjoin.sql;

import org.jspecify.annotations.NullMarked;
