/** Reads and writes CSV, JSON and Parquet files, with DuckDB's own readers and writers. */
@NullMarked
package dev.farjoin.file;

import org.jspecify.annotations.NullMarked;
