# MariaDB moved a condition into a derived table by name, and found that name on two of its keys.
site there mariadb|postgres|sqlite|h2

at there
CREATE TABLE t (id INT, c1 INT, c2 INT);
INSERT INTO t VALUES (0, 1, 10), (2, 10, 1)

query
SELECT id FROM t@there GROUP BY false, id HAVING CASE WHEN id <> 0 THEN MAX(c1) / id > 1 END
----
2

query
SELECT c1, c2 FROM t@there GROUP BY c2, c1 HAVING CASE WHEN c1 <> 0 THEN MAX(id) / c1 > 0 OR c2 = 7 END
----
10 | 1
---- plan
fully remote statement

query
SELECT g.c1 FROM (SELECT c2, c1, COUNT(*) AS n FROM t@there GROUP BY c2, c1 UNION ALL SELECT c1, c2, MAX(id) FROM t@there GROUP BY c1, c2) g
JOIN t@there ON t.id = 2 AND (g.c2 = 10 OR g.n > 5)
----
1
1
