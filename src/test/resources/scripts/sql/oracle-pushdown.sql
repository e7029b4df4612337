# Oracle's spellings become operators that the link runs, rather than rows fetched to work on here.
site hr postgres

at hr
CREATE TABLE emp (empno INTEGER PRIMARY KEY, ename VARCHAR(9), sal NUMERIC(7,2), hired DATE, deptno INTEGER);
CREATE TABLE dept (deptno INTEGER, dname VARCHAR(9));
INSERT INTO emp VALUES (1, 'ann', 10, '2024-01-31', 10), (2, 'bob', 20, '2024-03-05', 10), (3, 'c3', 30, '2024-03-09', NULL);
INSERT INTO dept VALUES (10, 'ops');

query
SELECT TO_CHAR(hired, 'YYYY-MM'), COUNT(*) FROM emp@hr
WHERE hired >= TO_DATE('2024-03-08', 'YYYY-MM-DD') - 7 AND hired < SYSDATE GROUP BY TO_CHAR(hired, 'YYYY-MM')
----
2024-03 | 2
---- plan
fully remote statement

query
SELECT ename, NVL(dname, 'none'), DECODE(e.deptno, NULL, 0, 1), ADD_MONTHS(hired, 1), TRUNC(hired, 'Q')
FROM emp@hr e, dept@hr d WHERE e.deptno = d.deptno(+) AND REGEXP_LIKE(ename, '^a|\d$')
----
ann | ops | 1 | 2024-02-29 | 2024-01-01
c3 | none | 0 | 2024-04-09 | 2024-01-01
---- plan
fully remote statement

query
SELECT deptno, MIN(ename) KEEP (DENSE_RANK LAST ORDER BY sal), LISTAGG(ename, '+') WITHIN GROUP (ORDER BY sal)
FROM emp@hr GROUP BY deptno
----
10 | bob | ann+bob
NULL | c3 | c3
---- plan
fully remote statement

query
SELECT ename FROM (SELECT ename FROM emp@hr ORDER BY sal DESC) WHERE ROWNUM <= 1
----
c3
---- remote
hr: SELECT ... ORDER BY ... LIMIT 1

# A Java function of a bind is computed first, so that the link gets a date to compare with.
query
binds '05.03.2024'
SELECT ename FROM emp@hr WHERE hired = TO_DATE(:day, 'DD.MM.YYYY')
----
bob
---- remote
hr: SELECT ... WHERE ...2024-03-05...

# What only Java can compute stays here, and the other conditions still go.
query
SELECT ename FROM emp@hr WHERE TO_CHAR(hired, 'FMMonth') = 'March' AND sal > 25
----
c3
---- remote
hr: SELECT ... WHERE ... > 25
