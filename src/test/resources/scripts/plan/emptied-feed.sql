# A streamed step that an empty input leaves to the local site is staged instead.
site h2_far h2

at h2_far
CREATE TABLE t4 (id INT, money3 DECIMAL(10,2));
CREATE VIEW t4v AS SELECT * FROM t4;
CREATE TABLE t5 (id SMALLINT);
CREATE VIEW t5v AS SELECT * FROM t5

statement
ALTER DATABASE LINK h2_far WITH (latency = '100ms', bandwidth = '200kbit/s')

query
SELECT /*+ DRIVING_SITE(a4) */ 7 AS c0 FROM (SELECT 3 AS c1 FROM t4@h2_far a3 WHERE (1.0 <= a3.money3) GROUP BY GROUPING SETS ((), (1.0E19), ()) HAVING (NOT ((CASE WHEN COUNT(*) > 2 THEN 2.5E0 END) IS NULL))) a4 LEFT JOIN t5v@h2_far a5 ON true WHERE (INSTR('%', 'b', a4.c1) IS NOT DISTINCT FROM a5.id)
----
