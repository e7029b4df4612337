# Faults that generated queries found at one database. Each is tried at them all.
site there postgres|mariadb|sqlite|h2|duckdb

at there
CREATE TABLE t (id INT PRIMARY KEY, k INT, s VARCHAR(20));
CREATE INDEX t_k ON t (k);
INSERT INTO t VALUES (1, 0, 'a'), (2, 1, 'A'), (3, 1, '10'), (4, NULL, NULL)

statement
ALTER DATABASE LINK there WITH (latency = '1ms', bandwidth = '10kbit/s');
CREATE TABLE here (k INTEGER, s VARCHAR);
INSERT INTO here VALUES (1, 'a'), (2, '10'), (3, 'b')

# MariaDB rounds the value that it looks up in an index.
query
SELECT id FROM t@there WHERE k = -0.01
----

# H2 takes an outer column in a subquery's HAVING for an ungrouped one.
query
SELECT /*+ DRIVING_SITE(t) */ DISTINCT h.s FROM here h
WHERE EXISTS (SELECT /*+ DRIVING_SITE(t) */ 1 FROM t@there t GROUP BY t.s HAVING t.s = h.s OR t.s IS NULL AND h.s IS NULL)
----
a
10

# H2 fails on aggregates in an IN list.
query
SELECT CASE WHEN SUM(7) FILTER (WHERE k = 1) <= 3 THEN 1 ELSE MAX(2) FILTER (WHERE true) END
FROM t@there GROUP BY s HAVING -1000 IN (SUM(7), MAX(3))
----

# H2 leaves a row unknown that differs in a field without NULL.
query
SELECT id FROM t@there WHERE (id, s) NOT IN (SELECT 2, CAST(NULL AS VARCHAR) FROM t@there)
----
1
3
4

# H2 converts a list's items to the type of a view's column.
at there
CREATE VIEW tv AS SELECT * FROM t

query
SELECT DISTINCT k FROM tv@there WHERE k IN (1, 4294967295)
----
1

# H2 fails on a FILTER that the first group does not pass.
query
SELECT MIN(id) FILTER (WHERE id = 3), LEFT(s, 1) FROM t@there GROUP BY s
----
NULL | a
NULL | A
3 | 1
NULL | NULL

# H2 folds this argument to a NULL of no type.
query
SELECT SUM(id - CAST(NULL AS INTEGER)), SUM(7 - CAST(NULL AS INTEGER)), COUNT(*) FROM t@there
----
NULL | NULL | 4

# H2 folds a derived table's column too.
query
SELECT SUM(n) FROM (SELECT CASE WHEN COUNT(*) > 1 THEN CAST(NULL AS INTEGER) END AS n FROM t@there GROUP BY k)
----
NULL

# MariaDB divides once before the window's sum is known.
query
SELECT id, RATIO_TO_REPORT(k) OVER (PARTITION BY s, k) FROM t@there WHERE id < 3
----
1 | NULL
2 | 1.000000000000

# H2 takes a CASE that can only be NULL for text.
query
SELECT id FROM t@there WHERE NULLIF(CASE WHEN s <> 'a' THEN CAST(NULL AS BOOLEAN) END, false)
----

# At MariaDB the window needs a derived table, which cannot see the outer row.
query
SELECT k, (SELECT COUNT(*) OVER () FROM t@there i WHERE i.k = o.k ORDER BY 1 LIMIT 1) FROM t@there o GROUP BY k
----
0 | 1
1 | 2
NULL | NULL

# SQLite gave a subquery's constant though it found no row.
query
SELECT (SELECT 9 FROM t@there i WHERE i.id = -1), (SELECT 8 FROM t@there i WHERE i.id = 1) FROM t@there WHERE id = 1
----
NULL | 8

# MariaDB compares a window under IN before it has worked it out.
query
SELECT id FROM t@there WHERE id = 1 AND 'x' NOT IN (SELECT FIRST_VALUE('%') OVER (ORDER BY i.id) FROM t@there i)
----
1

# Aggregated early with no keys, a join of no rows gave one for DISTINCT to count.
query
SELECT /*+ DRIVING_SITE(t) */ COUNT(DISTINCT 7) FROM t@there t JOIN here h ON h.k + 50 = t.k
----
0
