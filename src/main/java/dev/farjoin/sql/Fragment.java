package dev.farjoin.sql;

import org.apache.calcite.sql.SqlNode;

/**
 * A query or an expression within a statement. Binding never changes it.
 *
 * @param text its own source, which {@link Parser#fragment} reads back
 */
public record Fragment(SqlNode node, String text) {}
