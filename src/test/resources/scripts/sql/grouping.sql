site db postgres|sqlite writable

statement
CREATE TABLE s@db (g VARCHAR(1), h INTEGER, v INTEGER);
CREATE SYNONYM s FOR s@db;
INSERT INTO s VALUES ('a', 1, 10), ('a', 1, 20), ('a', 2, 0), ('b', 1, 5), ('b', 2, NULL)

query
SELECT g || h || '!', SUM(v) + h FROM s GROUP BY g || h, h HAVING COUNT(*) > 1
----
a1! | 31

error 42803
SELECT g, v FROM s GROUP BY g
----
must be in GROUP BY
column 11

error 42803
SELECT g, (SELECT v) FROM s GROUP BY g
----
must be in GROUP BY

error 42803
SELECT SUM(COUNT(*)) FROM s
----
nested

error 42803
SELECT g FROM s WHERE SUM(v) > 1
----
WHERE

error 42803
SELECT SUM(v) FROM s GROUP BY 1
----
GROUP BY

error 42P10
SELECT DISTINCT g FROM s ORDER BY v
----
select list

error 42P20
SELECT g FROM s WHERE RANK() OVER (ORDER BY v) = 1
----
WHERE

query ordered
SELECT DISTINCT g, g, 1, COUNT(*) FROM s GROUP BY g, h ORDER BY COUNT(*) DESC, 2
----
a | a | 1 | 2
a | a | 1 | 1
b | b | 1 | 1

query ordered
SELECT g FROM s GROUP BY g ORDER BY SUM(v)
----
b
a

query
SELECT 1 FROM s WHERE v > 99 HAVING 1 = 1
----
1

query
SELECT COUNT(*) FROM s WHERE v > 99 GROUP BY 'x'
----

query
SELECT COUNT(*), COUNT(v), COUNT(DISTINCT h), COUNT(NULL), SUM(NULL), AVG(DISTINCT h), SUM(2) FROM s
----
5 | 4 | 2 | 0 | NULL | 1.500000000000 | 10

query
SELECT SUM(100 / v) FILTER (WHERE v <> 0), AVG(v) FILTER (WHERE v > 99) FROM s
----
35.000000000000 | NULL

query
SELECT g, h, SUM(v), GROUPING(g), GROUPING_ID(g, h) FROM s WHERE g = 'a' GROUP BY ROLLUP (g, h)
----
a | 1 | 30 | 0 | 0
a | 2 | 0 | 0 | 0
a | NULL | 30 | 0 | 1
NULL | NULL | 30 | 1 | 3

query
SELECT COUNT(*) FROM (SELECT 1 FROM s GROUP BY CUBE (g, h))
----
9

query
SELECT UPPER(g), COUNT(*) FROM s GROUP BY GROUPING SETS ((UPPER(g)), (), ())
----
A | 3
B | 2
NULL | 5
NULL | 5

query
SELECT g, h, SUM(h) FROM s WHERE v = 5 GROUP BY ROLLUP ((g, h))
----
b | 1 | 1
NULL | NULL | 1

query
SELECT g, GROUPING(g) FROM s GROUP BY (g)
----
a | 0
b | 0

error 42803
SELECT GROUPING(v) FROM s GROUP BY ROLLUP (g)
----
GROUPING

query
SELECT g, MIN(v) KEEP (DENSE_RANK FIRST ORDER BY h), COUNT(*) KEEP (DENSE_RANK LAST ORDER BY h),
       MAX(h) KEEP (DENSE_RANK LAST ORDER BY v) FROM s GROUP BY g
----
a | 10 | 1 | 1
b | 5 | 1 | 2

query
SELECT DISTINCT g, AVG(v) KEEP (DENSE_RANK FIRST ORDER BY h) OVER (PARTITION BY g) FROM s
----
a | 15.000000000000
b | 5.000000000000

query
SELECT LISTAGG(v, '-') WITHIN GROUP (ORDER BY v DESC), STRING_AGG(DISTINCT g, ',' ORDER BY g) FROM s
----
20-10-5-0 | a,b

query
SELECT MEDIAN(v), PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY v), PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY v DESC) FROM s
----
7.5 | 3.75 | 10

query
SELECT g, STDDEV(v), STDDEV_SAMP(v), BOOL_AND(v > 0), BOOL_OR(v > 9), MEDIAN(v) FROM s GROUP BY g
----
a | 10 | 10 | false | true | 10.0
b | 0 | NULL | true | false | 5.0

# Windows.
query
SELECT g, SUM(SUM(v)) OVER (ORDER BY g), RANK() OVER (ORDER BY SUM(v)), RATIO_TO_REPORT(COUNT(*)) OVER () FROM s GROUP BY g
----
a | 30 | 2 | 0.600000000000
b | 35 | 1 | 0.400000000000

query ordered
SELECT v, LAG(v, 1, -1) OVER w, AVG(v) OVER (w ROWS 1 PRECEDING), COUNT(*) OVER (w RANGE BETWEEN CURRENT ROW AND 5 FOLLOWING)
FROM s WHERE v IS NOT NULL WINDOW w AS (ORDER BY v) ORDER BY ROW_NUMBER() OVER w
----
0 | -1 | 0.000000000000 | 2
5 | 0 | 2.500000000000 | 2
10 | 5 | 7.500000000000 | 1
20 | 10 | 15.000000000000 | 1

query ordered
SELECT g, v FROM s QUALIFY ROW_NUMBER() OVER (PARTITION BY g ORDER BY v) = 1 ORDER BY h
----
b | 5
a | 0

error 42809
SELECT RANK() FROM s
----
needs OVER

# KEEP and the percentiles rank the rows anew for each grouping set.
query
SELECT g, h, MAX(v) KEEP (DENSE_RANK LAST ORDER BY h), COUNT(*) KEEP (DENSE_RANK FIRST ORDER BY h),
  PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY v), CAST(MEDIAN(v) AS DECIMAL(4, 1))
FROM s GROUP BY ROLLUP (g, h)
----
a | 1 | 20 | 2 | 10 | 15.0
a | 2 | 0 | 1 | 0 | 0.0
b | 1 | 5 | 1 | 5 | 5.0
b | 2 | NULL | 1 | NULL | NULL
a | NULL | 0 | 2 | 10 | 10.0
b | NULL | NULL | 1 | 5 | 5.0
NULL | NULL | 0 | 3 | 5 | 7.5

query ordered
SELECT g, h + 1, SUM(v) KEEP (DENSE_RANK FIRST ORDER BY v) FILTER (WHERE v > 0) AS least FROM s
GROUP BY GROUPING SETS (g, h + 1, g) HAVING MIN(h) KEEP (DENSE_RANK FIRST ORDER BY v) = 1 ORDER BY 1, least
----
b | NULL | 5
b | NULL | 5
NULL | 2 | 5

query
SELECT g, COUNT(*) KEEP (DENSE_RANK FIRST ORDER BY h), MEDIAN(v) FROM s WHERE h > 5 GROUP BY CUBE (g)
----
NULL | 0 | NULL

query ordered
SELECT DISTINCT ON (g) g, v FROM s ORDER BY g, v DESC NULLS LAST
----
a | 20
b | 5

query
SELECT h FROM s ORDER BY h FETCH FIRST 2 ROWS WITH TIES
----
1
1
1

query
SELECT h FROM s ORDER BY h OFFSET 2 ROWS FETCH NEXT 2 ROWS WITH TIES
----
1
2
2

# A set that comes twice gives its rows twice.
query
SELECT COUNT(*) FROM (SELECT 1 FROM s GROUP BY CUBE (g, g))
----
7

# Parentheses before ORDER BY or IN hold a value here, not a query or a list.
query
SELECT GROUP_CONCAT((g || h) ORDER BY g, h), STRING_AGG((SELECT 'x') ORDER BY v), MAX(POSITION('b' IN ('a' || g))) FROM s
----
a1,a1,a2,b1,b2 | xxxxx | 2

query
SELECT h FROM s WHERE g = 'b' ORDER BY NULL FETCH FIRST ROW WITH TIES
----
1
2
