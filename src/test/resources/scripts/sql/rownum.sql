site db postgres writable

statement
CREATE TABLE t@db (n INTEGER, v VARCHAR(5));
CREATE SYNONYM t FOR t@db;
INSERT INTO t VALUES (3, 'c'), (1, 'a'), (5, 'e'), (2, 'b'), (4, 'd')

query ordered
SELECT v FROM (SELECT v FROM t ORDER BY n DESC) WHERE ROWNUM <= 2
----
e
d

query ordered
SELECT ROWNUM, v FROM (SELECT * FROM t ORDER BY n) WHERE 3 > ROWNUM AND n > 1
----
1 | b
2 | c

query ordered
SELECT * FROM (SELECT p.*, ROWNUM rn FROM (SELECT v FROM t ORDER BY n) p WHERE ROWNUM <= 4) WHERE rn > 2
----
c | 3
d | 4

query ordered
binds 2
SELECT v FROM (SELECT v FROM t ORDER BY n) WHERE ROWNUM <= :n
----
a
b

query
binds -1
SELECT v FROM t WHERE ROWNUM <= :n
----

query ordered
binds 1, 2
SELECT v FROM (SELECT v FROM t ORDER BY n) WHERE ROWNUM < ? + ?
----
a
b

# A row that fails gets no number, so no row is ever the second.
query
SELECT v FROM t WHERE ROWNUM > 1
----

query
SELECT v FROM t WHERE ROWNUM = 2
----

query
SELECT COUNT(*) FROM t WHERE ROWNUM BETWEEN 1 AND 3
----
3

query
SELECT COUNT(*), MAX(ROWNUM) FROM t WHERE ROWNUM = 1
----
1 | 1

query
SELECT COUNT(*) FROM (SELECT ROWNUM, v FROM t) WHERE v > 'a' AND ROWNUM <= 4
----
4

query
SELECT v FROM (SELECT v, ROW_NUMBER() OVER (ORDER BY n) rownum FROM t) WHERE rownum = 2
----
b

# Under OR, every row that passes uses up a number, whichever branch lets it through.
query ordered
SELECT ROWNUM, v FROM (SELECT * FROM t ORDER BY n) WHERE ROWNUM = 1 OR n = 4
----
1 | a
2 | d

query ordered
SELECT ROWNUM, v FROM (SELECT * FROM t ORDER BY n) WHERE n IN (1, 5) OR (3 > ROWNUM AND n > 2)
----
1 | a
2 | c
3 | e

query ordered
SELECT v FROM (SELECT * FROM t ORDER BY n DESC) x
WHERE (ROWNUM <= 1 OR EXISTS (SELECT 1 FROM t WHERE t.n = x.n + 2)) AND ROWNUM <= 3 AND n <> 3
----
e
b
a

query
binds NULL
SELECT COUNT(*) FROM t WHERE :most IS NULL OR ROWNUM <= :most
----
5

query
binds 2
SELECT COUNT(*) FROM t WHERE :most IS NULL OR ROWNUM <= :most
----
2

error 0A000
SELECT v FROM t WHERE ROWNUM > 1 OR n = 2
----
ROWNUM

error 0A000
SELECT v FROM t WHERE ROWNUM = 1 OR (ROWNUM < 3 AND n = 2)
----
ROWNUM

# The order of a view or WITH query lasts until something regroups its rows.
statement
CREATE VIEW falling AS SELECT v FROM t ORDER BY n DESC

query ordered
SELECT v FROM falling WHERE v < 'e' LIMIT 2 OFFSET 1
----
c
b

query
WITH w AS (SELECT v FROM t ORDER BY n) SELECT v FROM w WHERE ROWNUM = 1 UNION ALL SELECT MAX(v) FROM w
----
a
e

query ordered
SELECT n FROM t ORDER BY n OFFSET 1 ROWS FETCH NEXT ROW ONLY
----
2

query ordered
SELECT n FROM t ORDER BY n LIMIT 3, 1 + 1
----
4
5

error 2201W
SELECT n FROM t LIMIT -1
----
negative
