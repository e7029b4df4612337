# PostgreSQL did not recognise a collated varchar under a function as the key of its group.
site there postgres

at there
CREATE TABLE t (s varchar(20) COLLATE "sv-x-icu");
INSERT INTO t VALUES ('a'), ('A'), ('a'), ('bc')

query
SELECT s, LENGTH(s), COUNT(*) FROM t@there GROUP BY s HAVING MAX(s) LIKE s
----
a | 1 | 2
A | 1 | 1
bc | 2 | 1
---- plan
fully remote statement
