# Two grouping keys that are the same stored column are still two keys.
site there postgres|duckdb|h2

at there
CREATE TABLE t (n INT);
INSERT INTO t VALUES (1)

query
SELECT a, b, GROUPING(a), GROUPING(b) FROM (SELECT n AS a, n AS b FROM t@there) s GROUP BY CUBE (a, b)
----
1 | 1 | 0 | 0
1 | NULL | 0 | 1
NULL | 1 | 1 | 0
NULL | NULL | 1 | 1

query
SELECT c, c, COUNT(*) FROM (SELECT DATE '2000-01-01' AS c FROM t@there) s GROUP BY CUBE (c)
----
2000-01-01 | 2000-01-01 | 1
NULL | NULL | 1

query ordered
SELECT a, b, GROUPING(a) AS g, MAX(1.5E0) AS m, CASE WHEN COUNT(*) > 2 THEN 0 END AS c
FROM (SELECT n AS a, n AS b FROM t@there) s GROUP BY CUBE (a, b) ORDER BY c, m DESC, b, g, a NULLS FIRST
----
1 | 1 | 0 | 1.5 | NULL
NULL | 1 | 1 | 1.5 | NULL
1 | NULL | 0 | 1.5 | NULL
NULL | NULL | 1 | 1.5 | NULL
---- plan postgres
fully remote statement

query ordered
SELECT a, b FROM (SELECT n AS a, n AS b FROM t@there) s GROUP BY CUBE (a, b) ORDER BY b, a LIMIT 2
----
1 | 1
NULL | 1

# PostgreSQL took a key that WHERE fixes to be the same in the totals, and did not sort by it.
query ordered
SELECT n, RANK() OVER (ORDER BY n DESC) FROM t@there WHERE n = 1 GROUP BY ROLLUP (n) ORDER BY n DESC
----
NULL | 1
1 | 2
---- plan postgres
fully remote statement
