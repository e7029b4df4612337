site db h2|duckdb|postgres

at db
CREATE TABLE t (p INTEGER, n INTEGER, v INTEGER, s VARCHAR(3));
INSERT INTO t VALUES (1, 1, NULL, NULL), (1, 2, 20, 'b'), (1, 3, NULL, NULL), (1, 4, NULL, ''),
  (1, 5, 50, NULL), (1, 6, 60, 'f'), (2, 7, NULL, NULL)

query
SELECT n, LAG(v) IGNORE NULLS OVER w, LAG(v, 2, 0.5) IGNORE NULLS OVER w, LEAD(v IGNORE NULLS) OVER w,
  LEAD(s, 2, '-') IGNORE NULLS OVER w, LAG(v, 0) IGNORE NULLS OVER w, LAG(v) RESPECT NULLS OVER w
FROM t@db WINDOW w AS (PARTITION BY p ORDER BY n)
----
1 | NULL | 0.5 | 20 | '' | NULL | NULL
2 | NULL | 0.5 | 50 | f | 20 | NULL
3 | 20 | 0.5 | 50 | f | NULL | 20
4 | 20 | 0.5 | 50 | - | NULL | NULL
5 | 20 | 0.5 | 60 | - | 50 | NULL
6 | 50 | 20.0 | NULL | - | 60 | 50
7 | NULL | 0.5 | NULL | - | NULL | NULL
---- plan h2,duckdb
fully remote statement
---- not plan postgres
fully remote statement

query
SELECT n, LAST_VALUE(v IGNORE NULLS) OVER w, FIRST_VALUE(v) IGNORE NULLS OVER w,
  FIRST_VALUE(v) IGNORE NULLS OVER (w ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING),
  NTH_VALUE(v, 2) FROM FIRST IGNORE NULLS OVER w,
  LAST_VALUE(s) IGNORE NULLS OVER (w RANGE BETWEEN 1 PRECEDING AND CURRENT ROW)
FROM t@db WINDOW w AS (PARTITION BY p ORDER BY n)
----
1 | NULL | NULL | 20 | NULL | NULL
2 | 20 | 20 | NULL | NULL | b
3 | 20 | 20 | 50 | NULL | b
4 | 20 | 20 | 50 | NULL | ''
5 | 50 | 20 | 60 | 50 | ''
6 | 60 | 20 | NULL | 50 | f
7 | NULL | NULL | NULL | NULL | NULL
---- plan h2,duckdb
fully remote statement

query
binds 0
SELECT n, LAG(v, ?, -1) IGNORE NULLS OVER (ORDER BY n) FROM t@db WHERE n IN (2, 3)
----
2 | 20
3 | NULL

query
SELECT FIRST_VALUE(v) IGNORE NULLS OVER (), LAST_VALUE(v) IGNORE NULLS OVER () FROM t@db WHERE n <= 3
----
20 | 20
20 | 20
20 | 20

error 42809
SELECT SUM(v) IGNORE NULLS OVER () FROM t@db
----
SUM takes no IGNORE NULLS

error 42809
SELECT ABS(v IGNORE NULLS) FROM t@db
----
ABS

error 0A000
SELECT NTH_VALUE(v, 2) FROM LAST OVER (ORDER BY n) FROM t@db
----
FROM LAST

# The words belong to the window function, also where its argument ends in a call.
query
SELECT n, LAST_VALUE(MAX(v) IGNORE NULLS) OVER (ORDER BY n), LAG(ABS(MAX(v)) IGNORE NULLS, 1, 0) OVER (ORDER BY n)
FROM t@db WHERE n < 5 GROUP BY n
----
1 | NULL | 0
2 | 20 | 0
3 | 20 | 20
4 | 20 | 20
