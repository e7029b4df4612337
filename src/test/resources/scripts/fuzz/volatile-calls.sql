# A Java function is volatile unless it is declared DETERMINISTIC.
statement
CREATE FUNCTION signum(n BIGINT) RETURN INTEGER LANGUAGE JAVA NAME 'java.lang.Long.signum';
CREATE TABLE t (n INTEGER);
INSERT INTO t VALUES (-5), (0), (3), (4), (NULL)

query
SELECT signum(n), GROUPING(signum(n)), COUNT(*) FROM t WHERE n <> 0 GROUP BY ROLLUP (signum(n))
----
-1 | 0 | 1
1 | 0 | 2
NULL | 1 | 3

error 42803
SELECT GROUPING(SUM(n)) FROM t GROUP BY ROLLUP (n)
----

error 42803
SELECT GROUPING(RANK() OVER (ORDER BY n)) FROM t GROUP BY ROLLUP (n)
----

query
SELECT n, n < ANY (SELECT signum(n) FROM t), n >= ALL (SELECT signum(u.n) FROM t u WHERE u.n < t.n) FROM t
----
-5 | true | true
0 | true | true
3 | NULL | true
4 | NULL | true
NULL | NULL | true

query
SELECT COUNT(*) FROM t HAVING SUM(n) > ALL (SELECT signum(n) FROM t WHERE n IS NOT NULL)
----
5
