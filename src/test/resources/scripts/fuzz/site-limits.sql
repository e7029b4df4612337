# What a link cannot compute, for a limit of its own, is computed here instead.
site there mariadb|sqlite|postgres writable

at there
CREATE TABLE t (id INT PRIMARY KEY, until_day DATE, x DOUBLE PRECISION);
INSERT INTO t VALUES (1, '2024-01-31', 1), (2, '9999-12-31', 1E-200)

query
SELECT id FROM t@there WHERE until_day + 1 > DATE '2024-01-31' ORDER BY id
----
1
2

query
SELECT id, EXTRACT(YEAR FROM until_day + 1) FROM t@there GROUP BY id, until_day + 1 ORDER BY id
----
1 | 2024
2 | 10000

query
SELECT id FROM t@there WHERE x * x < 2 ORDER BY id
----
1
2

# The transaction goes on, and its earlier work stands.
statement
BEGIN;
INSERT INTO t@there VALUES (3, DATE '2000-01-01', 0)

statement count=2
DELETE FROM t@there WHERE until_day + 1 > DATE '2024-01-31' AND x * x < 2

statement
COMMIT

query
SELECT id FROM t@there
----
3
