# DuckDB's compressed materialization lost a column of this join.
site there h2

at there
CREATE TABLE t4 (id INT, k INT, whole5 INT);
INSERT INTO t4 VALUES (9, 4, -1), (5, NULL, 100)

statement
CREATE TABLE t2 (id INTEGER, k INTEGER, rate8 DECIMAL(12,4));
INSERT INTO t2 VALUES (4, 255, 0.5), (3, 15, (-0.01));
CREATE TABLE t3 (id INTEGER, k INTEGER);
INSERT INTO t3 VALUES (5, 7), (1, 5), (4, 2), (3, 100), (2, 5), (6, 1);
CREATE TABLE t6 (id INTEGER, k INTEGER)

query
SELECT 1 AS c3 FROM t6 a1 JOIN (t2 a2 JOIN t4@there a3 ON (a3.whole5 = a2.k)) ON true JOIN t3 a5 ON true WHERE ((a5.k IN (127, 127, 4)) = (a2.rate8 <= 9999.99)) GROUP BY GROUPING SETS ((a2.id), (a3.id), ())
----
1
