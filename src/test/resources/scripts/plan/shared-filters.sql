# A repeated WITH computes only the rows that some use asks for.
site shop postgres|mariadb

at shop
CREATE TABLE sales (yr INTEGER, client INTEGER, amount INTEGER);
INSERT INTO sales VALUES (1, 7, 10), (2, 7, 30), (3, 7, 5), (1, 8, 0), (2, 8, 4), (NULL, 8, 1)

statement
CREATE TABLE clients (id INTEGER);
INSERT INTO clients VALUES (7), (8)

query
WITH t AS (SELECT yr, id, SUM(amount) total FROM sales@shop JOIN clients ON id = client GROUP BY yr, id)
SELECT a.id, b.total - a.total FROM t a JOIN t b ON a.id = b.id
WHERE a.yr = 1 AND a.total > 0 AND b.yr = 2
----
7 | 20
---- plan
FROM ...sales... WHERE ...yr

# One use that wants every year is enough, also within a subquery or another WITH.
query
WITH t AS (SELECT yr, id, SUM(amount) total FROM sales@shop JOIN clients ON id = client GROUP BY yr, id),
  everything AS (SELECT SUM(total) total FROM t)
SELECT a.total, b.total, e.total, (SELECT total FROM everything)
FROM t a JOIN t b ON a.id = b.id, everything e WHERE a.yr = 1 AND b.yr = 2
----
10 | 30 | 50 | 50
0 | 4 | 50 | 50
---- not plan
FROM ...sales... WHERE ...yr

query
WITH t AS (SELECT yr, id, SUM(amount) total FROM sales@shop JOIN clients ON id = client GROUP BY yr, id)
SELECT a.total, b.total FROM t a LEFT JOIN t b ON a.id = b.id AND b.yr IS NULL WHERE a.yr > 1
----
30 | NULL
5 | NULL
4 | 1

# A window still sees the rows that no use keeps.
query
WITH t AS (SELECT yr, id, SUM(amount) OVER (PARTITION BY id) total FROM sales@shop JOIN clients ON id = client)
SELECT a.id, b.total FROM t a JOIN t b ON a.id = b.id WHERE a.yr = 1 AND b.yr = 2
----
7 | 45
8 | 5
