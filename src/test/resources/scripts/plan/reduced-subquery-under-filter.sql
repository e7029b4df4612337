# The rows that reduce a subquery keep the columns of the filter's other conditions.
site sqlite_thin sqlite

at sqlite_thin
CREATE TABLE t2 (id INTEGER, k INTEGER, s CHAR(8), choice7 TEXT);
CREATE TABLE t8 (id BIGINT, k INTEGER, s TEXT COLLATE RTRIM);
INSERT INTO t8 VALUES (62, 100, 'aB'), (71, NULL, 'abc'), (20, NULL, 'A '), (48, 3, 'a')

statement
ALTER DATABASE LINK sqlite_thin WITH (latency = '1ms', bandwidth = '10kbit/s');
CREATE TABLE t7 (id INTEGER, k INTEGER, s VARCHAR(20), fixed5 VARCHAR(8))

query
SELECT /*+ USE_NL(a4) */ MAX(' ') AS c2 FROM t7 a3, t2@sqlite_thin a4 WHERE a3.id = a4.id(+) AND (a3.fixed5 IS NOT DISTINCT FROM a4.choice7) AND (a3.k IN (SELECT PERCENTILE_DISC(0.9) WITHIN GROUP (ORDER BY 2) AS c0 FROM t8@sqlite_thin a5 WHERE (a4.choice7 = a5.s))) GROUP BY a4.k, a3.k
----
