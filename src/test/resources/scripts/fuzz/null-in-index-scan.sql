# DuckDB's index scan for a list with a NULL forgot the column's other conditions.
statement
CREATE TABLE t (id INTEGER PRIMARY KEY);
INSERT INTO t VALUES (21), (55), (92), (173), (63), (8), (1), (178), (24), (34), (93), (158);
CREATE TABLE wanted (id INTEGER);
INSERT INTO wanted VALUES (1)

query
SELECT t.id FROM wanted w JOIN t ON t.id = w.id WHERE t.id IN (7, CAST(NULL AS INTEGER), 10, -1)
----

query
SELECT id FROM t WHERE id IN (7, NULL, 8) AND id IN (1, 2, 8)
----
8

query
SELECT id FROM t WHERE id IN (7, NULLIF(2, 2), 8) AND id IN (1, 2, 8)
----
8

statement count=0
DELETE FROM t WHERE id IN (7, NULL, 10) AND id IN (1, 2, 8)
