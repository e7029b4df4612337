# H2 looked a CHAR column's padded value up among the shipped rows, and lost the match.
site there postgres|mariadb|sqlite|h2|duckdb

at there
CREATE TABLE t (id INT, s CHAR(8));
INSERT INTO t VALUES (1, 'aB'), (2, 'ab'), (3, 'b')

statement
CREATE TABLE here (s VARCHAR);
INSERT INTO here VALUES ('?'), ('aB'), ('b ')

query
SELECT /*+ DRIVING_SITE(t) */ t.id FROM here h JOIN t@there t ON t.s = h.s
----
1
