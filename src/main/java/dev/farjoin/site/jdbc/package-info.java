/** What every connection through a JDBC driver shares: streaming, errors, transactions, loading. */
@NullMarked
package dev.farjoin.site.jdbc;

import org.jspecify.annotations.NullMarked;
