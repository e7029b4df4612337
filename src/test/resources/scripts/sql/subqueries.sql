site db postgres writable

statement
CREATE TABLE n@db (v INTEGER);
CREATE SYNONYM n FOR n@db;
INSERT INTO n VALUES (1), (2), (3), (NULL)

query
SELECT v, v > ANY (SELECT v FROM n), v > ALL (SELECT v FROM n WHERE v < 2), v <= ALL (SELECT v FROM n),
       v > ALL (SELECT v FROM n WHERE v > 9), v = ALL (SELECT 2), v < SOME (2, 3) FROM n
----
1 | NULL | false | NULL | true | false | true
2 | true | true | false | true | true | true
3 | true | true | false | true | false | false
NULL | NULL | NULL | NULL | true | NULL | NULL

query
SELECT v FROM n WHERE v <> ALL (SELECT v + 1 FROM n WHERE v IS NOT NULL)
----
1

query
SELECT v FROM n WHERE (v, v + 1) IN (SELECT v, 3 FROM n) OR (v, 0) IN ((3, 0), (9, 9))
----
2
3

query
SELECT (1, 2) < (1, 3), (1, NULL) = (2, 2), (2, 1) >= (1, 9), (1, 2) = (SELECT 1, 2)
----
true | false | true | true

query
SELECT o.v, (SELECT COUNT(*) FROM n i WHERE i.v < o.v) FROM n o GROUP BY o.v HAVING SUM(o.v) > ALL (SELECT v FROM n WHERE v < 2)
----
2 | 1
3 | 2

query
SELECT v FROM n a WHERE EXISTS (SELECT 1 FROM n b JOIN n c ON c.v = a.v + 1 WHERE b.v IN (SELECT a.v - 1))
----
2

query
SELECT DECODE((SELECT MAX(v) FROM n), 1, 'one', 3, 'three'), (SELECT MIN(v) FROM n) BETWEEN 0 AND 1
----
three | true

error 42601
SELECT (SELECT 1, 2)
----
one column

query
SELECT (SELECT MAX(o.v)) FROM n o
----
3

# Set operations give NULL and strings the type of the other branches.
query ordered
SELECT NULL, '2024-01-02' UNION ALL SELECT 1.5, DATE '2024-01-01' UNION ALL SELECT 2, NULL ORDER BY 1
----
1.5 | 2024-01-01
2.0 | NULL
NULL | 2024-01-02

query
SELECT v FROM n MINUS SELECT 1 FROM dual EXCEPT SELECT NULL
----
2
3

query
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3
----
1

query ordered
(SELECT v FROM n ORDER BY v LIMIT 1) UNION ALL (SELECT v FROM n ORDER BY v DESC NULLS LAST LIMIT 1) ORDER BY v DESC
----
3
1

error 42601
SELECT 1 UNION SELECT 1, 2
----
2 columns

error 42804
SELECT v FROM n UNION SELECT CURRENT_DATE
----
do not match

query
VALUES (1, 'a'), (2.5, NULL), (ABS(-3), UPPER('b'))
----
1.0 | a
2.5 | NULL
3.0 | B

# WITH.
query
WITH r AS (SELECT RANDOM() x) SELECT COUNT(*) FROM r a JOIN r b ON a.x = b.x
----
1

query
WITH n AS (SELECT v * 10 v FROM n), m (w) AS (SELECT MAX(v) FROM n) SELECT w, (SELECT MIN(v) FROM n) FROM m
----
30 | 10

query
SELECT (WITH w AS (SELECT o.v + 1 x) SELECT a.x + b.x FROM w a, w b) FROM n o WHERE v = 1
----
4

query
WITH RECURSIVE f (i, p, s) AS (SELECT 1, 1, 'x' UNION ALL SELECT i + 1, p * (i + 1), s || i FROM f WHERE i < 5)
SELECT p, s FROM f WHERE i = 5
----
120 | x1234

query
WITH grown (y, m, last) AS (SELECT 0, 100, NULL FROM dual UNION ALL SELECT y + 1, m * 1.05, y FROM grown WHERE y < 3)
SELECT m, last FROM grown WHERE y = 3
----
115.762500000000 | 2

error 42P19
WITH RECURSIVE r AS (SELECT * FROM r) SELECT * FROM r
----
must have the form
