# Faults that generated queries found with every table local.

statement
CREATE TABLE pairs AS SELECT MOD(n, 3) + 1 AS a, MOD(n, 4) + 1 AS b FROM generate_series(0, 179) g (n);
CREATE TABLE reals AS SELECT CAST(v AS DOUBLE) AS x FROM (VALUES ('1'), ('NaN')) t (v)

# From 16 rows up, DuckDB on Arm misjudges a comparison of two 128-bit decimals that is used as a value.
query
SELECT a >= 0.9 * b, COUNT(*), COUNT(*) FILTER (WHERE a / 1 = b / 1) FROM pairs GROUP BY 1
----
true | 90 | 45
false | 90 | 0

query
SELECT COUNT(*) FROM pairs WHERE a / 1 NOT IN (b / 1, 3)
----
90

# NaN is above every number, and so is its negative.
query
SELECT x FROM reals WHERE -x < CAST('NaN' AS DOUBLE)
----
1

query
SELECT x FROM reals WHERE -x > 0
----
NaN

# A parenthesis before ORDER BY need not hold a query.
query
SELECT GROUP_CONCAT((a || b) ORDER BY b) FROM (SELECT DISTINCT a, b FROM pairs WHERE a = 1)
----
11,12,13,14

# A NULL that is cast keeps its type.
query
SELECT MIN('a') FROM pairs UNION SELECT MAX(CAST(NULL AS VARCHAR)) FROM pairs
----
a
NULL

# A year is padded to four digits, and never cut to them.
query
SELECT DISTINCT TO_CHAR(DATE '9999-12-30' + a, 'YYYY-MM') FROM pairs
----
9999-12
10000-01

# DuckDB takes a check for overflow to be volatile, and will not order a window by it.
query
SELECT DISTINCT a, DENSE_RANK() OVER (ORDER BY -0.5e0 * a) FROM pairs
----
1 | 3
2 | 2
3 | 1

# A subquery that is written twice is one value.
query
SELECT STRING_AGG(DISTINCT (SELECT MAX(q.b) || '' FROM pairs q WHERE q.b < p.b), ';'
  ORDER BY (SELECT MAX(q.b) || '' FROM pairs q WHERE q.b < p.b) DESC) FILTER (WHERE b > 1)
FROM pairs p
----
3;2;1

query
SELECT (SELECT MAX(q.a) FROM pairs q WHERE q.a < p.b) + 1, EXISTS (SELECT * FROM pairs q WHERE q.a = p.b), COUNT(*)
FROM pairs p
GROUP BY (select max(Q.a) from pairs q where q.a < p.b), EXISTS (SELECT * FROM pairs q WHERE q.a = p.b)
----
NULL | true | 45
2 | true | 45
3 | true | 45
4 | false | 45

error 42803
SELECT (SELECT MAX(q.a) FROM pairs q WHERE q.a < p.b + 1) FROM pairs p
GROUP BY (SELECT MAX(q.a) FROM pairs q WHERE q.a < p.b + 2)
----

# A column of one row of VALUES is written as its literal, by which DuckDB will not order.
query
SELECT GROUP_CONCAT(w ORDER BY w) FROM (VALUES (1, 'b')) v (n, w)
----
b
