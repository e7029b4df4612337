# How names are matched, and what is said when they are not.
statement
CREATE TABLE emp (empno INTEGER, ename VARCHAR(10), deptno INTEGER);
CREATE TABLE dept (deptno INTEGER, dname VARCHAR(10));
INSERT INTO emp VALUES (1, 'ann', 10), (2, 'bob', 20), (3, 'cy', NULL);
INSERT INTO dept VALUES (10, 'ops'), (30, 'hr')

query
SELECT ENAME, "ename", Emp.EName FROM EMP WHERE empno = 1
----
ann | ann | ann

error 42703
SELECT "ENAME" FROM emp
----
Did you mean "ename"?

query
SELECT "ename" FROM (SELECT ENAME FROM emp WHERE empno = 2)
----
bob

query
SELECT "Total", "total" FROM (SELECT 1 AS "Total", 2 AS "total")
----
1 | 2

error 42702
SELECT total FROM (SELECT 1 AS "Total", 2 AS "total")
----
"Total" and "total"

error 42702
SELECT deptno FROM emp e, dept d
----
e."deptno" and d."deptno"

query
SELECT * FROM (SELECT e.deptno, d.deptno FROM emp e, dept d WHERE empno = 1 AND dname = 'hr')
----
10 | 30

error 42703
SELECT empno,
       enmae FROM emp
----
line 2, column 8
Did you mean "ename"?

error 42P01
SELECT * FROM epm
----
Did you mean "emp"?

error 42P01
SELECT emp.ename FROM emp e
----
In reach are: e.

error 42883
SELECT lenght(ename) FROM emp
----
Did you mean "LENGTH"?

error 42883
SELECT nvl(ename) FROM emp
----
NVL takes 2 arguments, not 1

# Most keywords are names too, and a column hides the value of the same name.
statement
CREATE TABLE words (value INT, year INT, date DATE, user VARCHAR(9), position INT, result INT, start INT, end INT,
  limit INT, offset INT, range INT, rows INT, left INT, key INT, level INT, interval INT, count INT);
INSERT INTO words VALUES (1, 2, DATE '2024-01-02', 'me', 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

query
SELECT value, year, date, user, position, result, start, end, limit, offset, range, rows, left, key, level, interval, count
FROM words WHERE range BETWEEN 1 AND 10 AND date > DATE '2024-01-01' ORDER BY limit LIMIT 1
----
1 | 2 | 2024-01-02 | me | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11 | 12 | 13 | 14 | 15

query
SELECT CASE WHEN end > start THEN end ELSE start END, SUM(rows) OVER (ORDER BY range ROWS 1 PRECEDING) AS from FROM words
----
6 | 10

# An inner table hides an outer one only for the columns that it has.
query
SELECT (SELECT MAX(ename || dname) FROM dept t) FROM emp t WHERE empno = 1
----
annops

# In ORDER BY a label comes first, in GROUP BY a column.
query ordered
SELECT -empno AS empno FROM emp ORDER BY empno
----
-3
-2
-1

query ordered
SELECT -empno AS empno FROM emp ORDER BY empno + 0
----
-1
-2
-3

query
SELECT MOD(empno, 2) AS empno, COUNT(*) FROM emp GROUP BY empno
----
1 | 1
0 | 1
1 | 1

query
SELECT MOD(empno, 2) AS odd, COUNT(*) n FROM emp GROUP BY odd HAVING n > 1
----
1 | 2

error 42P10
SELECT ename FROM emp ORDER BY 2
----
no item 2

query
SELECT x.b FROM (SELECT 1, 2) x (a, b)
----
2

query
SELECT dummy, `dummy` FROM sys.dual
----
X | X
