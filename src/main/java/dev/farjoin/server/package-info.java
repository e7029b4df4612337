/** Serves a database over PostgreSQL's wire protocol. */
@NullMarked
package dev.farjoin.server;

import org.jspecify.annotations.NullMarked;
