# Each of these hit an internal error where DuckDB reasoned from its statistics.
statement
CREATE TABLE t2 (k INTEGER, measure DOUBLE, day DATE);
INSERT INTO t2 VALUES (4, 0.2E0, DATE '2023-12-31'), (100, 0.3E0, DATE '2024-01-31');
CREATE TABLE t5 (bytes VARBINARY, day DATE);
INSERT INTO t5 VALUES (X'41', NULL), (X'5c', DATE '1582-10-10');
CREATE TABLE t8 (id INTEGER, k INTEGER, tiny INTEGER, s VARCHAR(8), words VARCHAR(20));
INSERT INTO t8 VALUES (50, 7, 12, NULL, ' '), (2, -7, 3, '', 'ä');
CREATE TABLE t4 (id INTEGER, k INTEGER, whole INTEGER, day DATE, words VARCHAR(20));
INSERT INTO t4 VALUES (2, NULL, 25, DATE '2024-01-31', 'a'), (1, 6, -7, DATE '2024-01-01', 'á');
CREATE TABLE empty (id INTEGER, words VARCHAR(20))

query
SELECT 1 FROM t8 a1
LEFT JOIN (t2 a4 JOIN t5 a5 ON (a4.measure IS NULL) = (a5.bytes IS NULL)) ON a4.k = a1.tiny
WHERE a4.day >= a5.day
----

query
SELECT a2.words FROM (SELECT 2 FROM dual) a1 (n)
JOIN t8 a2 ON a2.k < a1.n AND (a1.n IS NULL) = (a2.s IS NULL) JOIN t4 a3 ON a2.id = a3.id
----
ä

query
SELECT 1 FROM empty a1 JOIN (empty a2 LEFT JOIN t4 a3 ON true)
  ON (a1.words IS NULL) = (a3.day IS NULL) AND (a1.words, CAST(NULL AS INTEGER)) < (a3.words, 7)
LEFT JOIN t4 a4 ON a4.id = a3.whole WHERE a4.k = 8
----

query
SELECT SUM(-999.99) FILTER (WHERE true) OVER (PARTITION BY a2.c) FROM (SELECT 7 AS c FROM empty GROUP BY 1.10) a2
INTERSECT ALL
(SELECT * FROM (
  SELECT (SELECT COUNT(DISTINCT '%') FROM empty a5 WHERE a4.words = '%') AS n FROM empty a4 GROUP BY a4.words ORDER BY n
) r WHERE ROWNUM <= 6)
----
