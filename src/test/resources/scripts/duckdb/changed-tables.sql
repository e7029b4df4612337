# A change to any one of a statement's tables is noticed, also among namesakes in other schemas.
site there duckdb writable

at there
CREATE SCHEMA other;
CREATE TABLE t (id INTEGER PRIMARY KEY);
CREATE TABLE other.t (id INTEGER);
INSERT INTO t VALUES (1);
INSERT INTO other.t VALUES (1), (1);

query
SELECT * FROM t@there a JOIN other.t@there b ON a.id = b.id
----
1 | 1
1 | 1

statement
ALTER SESSION CLOSE DATABASE LINK there

at there
ALTER TABLE other.t ADD COLUMN n INTEGER DEFAULT 7

query
SELECT * FROM t@there a JOIN other.t@there b ON a.id = b.id
----
1 | 1 | 7
1 | 1 | 7
