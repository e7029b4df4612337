statement
CREATE TABLE a (k INTEGER, x VARCHAR(5)); CREATE TABLE b (k BIGINT, y VARCHAR(5)); CREATE TABLE c (k INTEGER, z VARCHAR(5));
INSERT INTO a VALUES (1, 'a1'), (2, 'a2'); INSERT INTO b VALUES (2, 'b2'), (3, 'b3'); INSERT INTO c VALUES (2, 'c2'), (3, 'c3'), (4, 'c4')

query
SELECT * FROM a JOIN b USING (k) JOIN c USING (k) WHERE k = 2
----
2 | a2 | b2 | c2

query
SELECT k, a.k, z FROM a FULL JOIN b USING (k) LEFT JOIN c USING (k)
----
1 | 1 | NULL
2 | 2 | c2
3 | NULL | c3

query
SELECT * FROM a NATURAL RIGHT JOIN b
----
2 | a2 | b2
3 | NULL | b3

query
SELECT k, COUNT(*) FROM a FULL JOIN b USING (k) GROUP BY k
----
1 | 1
2 | 1
3 | 1

query
SELECT x, y, z FROM a LEFT JOIN (b JOIN c ON b.k = c.k) ON a.k = b.k
----
a1 | NULL | NULL
a2 | b2 | c2

query
SELECT j.x FROM ((SELECT * FROM a) a JOIN b USING (k)) j
----
a2

# A comma binds less tightly than JOIN.
query
SELECT COUNT(*) FROM a, b RIGHT JOIN c ON b.k = c.k
----
6

query
SELECT x, n FROM a, LATERAL (SELECT COUNT(*) n FROM c WHERE c.k > a.k)
----
a1 | 3
a2 | 2

query
SELECT x, y FROM a OUTER APPLY (SELECT y FROM b WHERE b.k = a.k)
----
a1 | NULL
a2 | b2

error 42601
SELECT * FROM a JOIN b
----
needs ON or USING

# Oracle's (+): marked conditions belong to the join, and the others filter its result.
query
SELECT x, y FROM b, a WHERE b.k(+) = a.k
----
a1 | NULL
a2 | b2

query
SELECT x, y FROM a, b WHERE a.k = b.k(+) AND y(+) = 'none'
----
a1 | NULL
a2 | NULL

query
SELECT x FROM a, b WHERE a.k = b.k(+) AND y IS NULL
----
a1

query
SELECT * FROM c, b, a WHERE b.k + 1 = c.k(+) AND UPPER(y(+)) = 'B' || a.k
----
NULL | NULL | NULL | NULL | 1 | a1
3 | c3 | 2 | b2 | 2 | a2

error 42601
SELECT * FROM a, b WHERE a.k = b.k(+) AND a.x(+) = b.y
----
to each other

error 42601
SELECT a.k(+) FROM a
----
only in WHERE

error 0A000
SELECT x FROM a, b WHERE b.k(+) = a.k + ROWNUM
----
ROWNUM
