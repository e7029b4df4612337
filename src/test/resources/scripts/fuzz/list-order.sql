# MariaDB's GROUP_CONCAT sorted a NULL key as if it were zero.
site there mariadb|postgres|sqlite|h2|duckdb

at there
CREATE TABLE t (k INT, s VARCHAR(5), w VARCHAR(5));
INSERT INTO t VALUES (-7, '', 'a'), (6, 'x', 'b'), (NULL, NULL, 'c'), (0, '', 'd')

query
SELECT LISTAGG(w) WITHIN GROUP (ORDER BY k), LISTAGG(w) WITHIN GROUP (ORDER BY k NULLS FIRST),
  LISTAGG(w) WITHIN GROUP (ORDER BY k DESC), LISTAGG(w) WITHIN GROUP (ORDER BY k DESC NULLS LAST),
  LISTAGG(w) WITHIN GROUP (ORDER BY s NULLS FIRST, w)
FROM t@there
----
adbc | cadb | cbda | bdac | cadb
