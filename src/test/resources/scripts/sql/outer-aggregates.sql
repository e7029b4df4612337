# An aggregate over only an outer query's columns belongs to that query.
site db postgres|mariadb|sqlite|h2|duckdb

at db
CREATE TABLE a (g INT, x INT);
INSERT INTO a VALUES (1, 10), (1, 20), (2, 5), (3, NULL);
CREATE TABLE b (x INT, name VARCHAR(9));
INSERT INTO b VALUES (20, 'twenty'), (30, 'thirty'), (5, 'five')

query
SELECT g FROM a@db a GROUP BY g HAVING EXISTS (SELECT 1 FROM b@db b WHERE b.x = SUM(a.x) AND b.x > g * 3)
----
1

query
SELECT g, (SELECT name FROM b@db b WHERE b.x = MAX(a.x)), (SELECT SUM(b.x - MIN(a.x)) FROM b@db b) FROM a@db a GROUP BY g
----
1 | twenty | 25
2 | five | 40
3 | NULL | NULL

# It makes its query an aggregate, and leaves the subquery none.
query
SELECT (SELECT MAX(a.x) + b.x FROM b@db b WHERE name = 'five') FROM a@db a
----
25

query
SELECT g FROM a@db a GROUP BY g
HAVING MIN(x) < ANY (SELECT b.x FROM b@db b WHERE b.x IN (SELECT c.x FROM b@db c WHERE c.x >= COUNT(a.x) * 16))
----
2

error 42803
SELECT g FROM a@db a WHERE x = (SELECT MAX(a.x) FROM b@db b)
----
cannot stand in WHERE

error 42803
SELECT g FROM a@db a, LATERAL (SELECT MAX(a.x) FROM b@db b) m
----
cannot stand in FROM

error 42803
SELECT g, (SELECT MAX(a.x) FROM dual) FROM a@db a
----
must be in GROUP BY
