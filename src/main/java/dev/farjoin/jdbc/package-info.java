/** The JDBC driver. */
@NullMarked
package dev.farjoin.jdbc;

import org.jspecify.annotations.NullMarked;
