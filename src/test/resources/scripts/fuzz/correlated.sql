# An aggregate of no rows gives one row. DuckDB loses it in some correlated queries.

statement
CREATE TABLE o AS SELECT * FROM (VALUES (1), (9)) v (x);
CREATE TABLE u AS SELECT 9 AS id FROM dual

query
SELECT * FROM o, LATERAL (SELECT MIN(id) FROM u WHERE id = x UNION ALL SELECT id FROM u WHERE id < 0)
----
1 | NULL
9 | 9

query
SELECT * FROM o, LATERAL (SELECT DISTINCT * FROM (SELECT MIN(id) FROM u WHERE id = x) LIMIT 3)
----
1 | NULL
9 | 9

# Unaided, it also fails on this one, and closes the database.
query
SELECT * FROM o, LATERAL (
  SELECT id, COUNT(*), GROUPING(id), SUM(1 / COALESCE(id, 0)) > 0 FROM u WHERE id = x GROUP BY ROLLUP (id))
----
1 | NULL | 0 | 1 | NULL
9 | NULL | 1 | 1 | true
9 | 9 | 1 | 0 | true

query
SELECT x, (SELECT COUNT(*) FROM (SELECT MAX(id) FROM u WHERE id = x GROUP BY GROUPING SETS ((), ()))),
  EXISTS (SELECT 1 FROM u WHERE id = x GROUP BY CUBE (id) HAVING GROUPING(id) = 1)
FROM o
----
1 | 2 | true
9 | 2 | true

# Nothing is in an empty set, not even NULL.
query
SELECT x, x IN (SELECT (SELECT 9 FROM u) FROM u WHERE x = 9) FROM (SELECT x FROM o UNION ALL SELECT NULL FROM dual)
----
1 | false
9 | true
NULL | false
