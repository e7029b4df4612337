# DuckDB cast the default to the column's own type.
site there duckdb|h2|postgres|mariadb|sqlite

at there
CREATE TABLE t (id DECIMAL(3), s VARCHAR(1));
INSERT INTO t VALUES (32, 'a')

query
SELECT LEAD(id, 1, 9007199254740993) OVER w, LAG(id, 1, 12345) OVER w, LAG(id, 1, 12345) IGNORE NULLS OVER w,
  LEAD(s, 1, 'longer') OVER w
FROM t@there WINDOW w AS (ORDER BY id)
----
9007199254740993 | 12345 | 12345 | longer
