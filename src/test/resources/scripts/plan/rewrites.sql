# Each rewrite where it holds, and beside it the case that it must leave alone.
site syd postgres
site lax postgres|mariadb

at syd
CREATE TABLE t (id INTEGER PRIMARY KEY, k INTEGER, n INTEGER, word VARCHAR(10));
INSERT INTO t VALUES (1, 1, 0, 'x'), (2, 1, 5, '12'), (3, 2, 10, '7'), (4, NULL, 20, NULL);

at lax
CREATE TABLE u (k INTEGER, v INTEGER);
INSERT INTO u VALUES (1, 100), (1, 200), (3, 300), (NULL, 400);

# A bound on one side of an equality reaches the other.
query
SELECT t.id, u.v FROM t@syd t JOIN u@lax u ON u.k = t.k WHERE t.k < 2 AND t.id = 1
----
1 | 100
1 | 200
---- plan
u.k < 2

# A filter stays above a limit.
query
SELECT x.id FROM (SELECT id FROM t@syd ORDER BY id LIMIT 1) x, u@lax WHERE x.id > 1
----

# An outer join becomes inner only where its null-extended rows cannot pass.
query
SELECT t.id FROM t@syd t LEFT JOIN u@lax u ON u.k = t.k WHERE u.v > 150
----
1
2
---- not plan
JOIN OUTER

query
SELECT t.id FROM t@syd t LEFT JOIN u@lax u ON u.k = t.k WHERE COALESCE(u.v, 999) > 250
----
3
4

query
SELECT * FROM (SELECT id FROM t@syd) t FULL JOIN u@lax u ON u.k = t.id WHERE u.v > 250
----
3 | 3 | 300
NULL | NULL | 400

# A term common to all branches of an OR becomes the join's key.
query
SELECT t.id, u.v FROM t@syd t, u@lax u WHERE (u.k = t.k AND t.n = 0 AND u.v = 100) OR (u.k = t.k AND t.n = 5 AND u.v = 200)
----
1 | 100
2 | 200
---- plan
u.v IN (100, 200)

# A correlated COUNT is 0, not NULL, where nothing matches.
query
SELECT id, (SELECT COUNT(*) + 1 FROM u@lax u WHERE u.k = t.k), (SELECT SUM(v) FROM u@lax u WHERE u.k = t.k) FROM t@syd t
----
1 | 3 | 300
2 | 3 | 300
3 | 1 | NULL
4 | 1 | NULL
---- plan
JOIN OUTER

query
SELECT id FROM t@syd t WHERE k NOT IN (SELECT k FROM u@lax u WHERE u.v < t.id * 100)
----
1
3
---- plan
JOIN ANTI

# Set operators match NULL with NULL.
query
SELECT k FROM t@syd INTERSECT SELECT k FROM u@lax
----
1
NULL

query
SELECT k FROM t@syd MINUS SELECT k FROM u@lax
----
2

# Earlier terms protect later ones.
query
SELECT id FROM t@syd WHERE n <> 0 AND 10 / n > 1
----
2

query
SELECT id, n = 0 OR 10 / n > 1 FROM t@syd WHERE id < 4
----
1 | true
2 | true
3 | false

query
SELECT t.id FROM t@syd t JOIN u@lax u ON u.v = 100 WHERE t.n > 0 AND CAST(t.word AS INTEGER) > 10
----
2

# A constant that fails is only an error where it is reached.
query
SELECT CASE WHEN id > 0 THEN id ELSE 1 / (1 - 1) END FROM t@syd WHERE id = 2
----
2.000000000000

# An aggregate without keys gives its row although its input is known to be empty.
query
SELECT COUNT(*), MAX(v) FROM t@syd t JOIN u@lax u ON u.k = t.k WHERE 1 = 0
----
0 | NULL
---- not plan
(accessing
