/** SQLite files, whose loosely typed values are given exact types. */
@NullMarked
package dev.farjoin.site.sqlite;

import org.jspecify.annotations.NullMarked;
