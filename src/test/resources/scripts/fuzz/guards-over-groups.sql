# MariaDB computed the last branch for every row, as it holds no aggregate.
site there mariadb|postgres|sqlite|h2|duckdb

at there
CREATE TABLE t (k INT, n INT);
INSERT INTO t VALUES (0, 1), (NULL, 2), (2, 3), (2, 5)

query
SELECT k, SIGN(CASE WHEN k = 0 THEN 0 WHEN COUNT(*) / k > 1 THEN -1 ELSE 1 / k END) FROM t@there GROUP BY k
----
0 | 0
2 | 1
NULL | NULL
---- plan
fully remote statement

query
SELECT k, SIGN(COALESCE(MAX(n), 1 / k)) FROM t@there GROUP BY k HAVING k = 0 OR SUM(n) > 16 / k - 1
----
0 | 1
2 | 1
