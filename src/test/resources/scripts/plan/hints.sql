# A hint never changes an answer, and the plan says what became of each.
site syd postgres
site lax postgres

at syd
CREATE TABLE emp (id INTEGER PRIMARY KEY, dept INTEGER, name VARCHAR(10));
INSERT INTO emp VALUES (1, 10, 'Ann'), (2, 10, 'Bo'), (3, 20, 'Cy'), (4, NULL, 'Di');
ANALYZE;

at lax
CREATE TABLE dept (id INTEGER PRIMARY KEY, city VARCHAR(10));
INSERT INTO dept VALUES (10, 'Oslo'), (20, 'Rome'), (30, 'Lima');
ANALYZE;

statement
CREATE TABLE zone AS SELECT city, LENGTH(city) + id AS code FROM dept@lax

query
SELECT /*+ DRIVING_SITE(e) */ d.city, COUNT(*) FROM emp@syd e JOIN dept@lax d ON d.id = e.dept GROUP BY d.city
----
Oslo | 2
Rome | 1
---- plan
SHIP TO syd
DRIVING_SITE(e): used

query
SELECT /*+ driving_site(d) */ e.name, d.city FROM emp@syd e LEFT JOIN dept@lax d ON d.id = e.dept WHERE e.id > 2
----
Cy | Rome
Di | NULL
---- plan
SELECT STATEMENT REMOTE
SHIP TO lax

query
SELECT /*+ DRIVING_SITE(z) */ d.id FROM zone z JOIN dept@lax d ON d.city = z.city WHERE z.code > 30
----
30
---- plan
DRIVING_SITE(z): used
---- not plan
SHIP TO

query
SELECT city FROM zone WHERE city IN (SELECT /*+ DRIVING_SITE(d) */ city FROM dept@lax d WHERE id = 20)
----
Rome
---- plan
SHIP TO lax
DRIVING_SITE(d): used

statement pushdown=on
CREATE TABLE driven AS SELECT /*+ DRIVING_SITE(d) */ z.code FROM zone z JOIN dept@lax d ON d.city = z.city
---- remote
lax: SELECT ...'Oslo'...

query
SELECT /*+ LEADING(z d) USE_NL(e) USE_HASH(d) */ e.name, z.code
FROM emp@syd e, dept@lax d, zone z WHERE d.id = e.dept AND z.city = d.city AND e.id = 3
----
Cy | 24
---- plan
LEADING(z d): used
USE_NL(e): used
USE_HASH(d): used
e.dept IN :s

query
SELECT /*+ NO_MERGE(v) */ v.name, z.code
FROM (SELECT e.name, d.city FROM emp@syd e JOIN dept@lax d ON d.id = e.dept) v JOIN zone z ON z.city = v.city
WHERE z.code = 24
----
Cy | 24
---- plan
NO_MERGE(v): used

query
SELECT /*+ FASTER(1 2) DRIVING_SITE(nobody) USE_NL(z) PARALLEL(0) LEADING(d */ COUNT(*)
FROM zone z JOIN dept@lax d ON d.city = z.city
----
3
---- plan
FASTER(1 2): not used, as there is no such hint
DRIVING_SITE(nobody): not used, as there is no table, or cluster in reach, called nobody
USE_NL(z): not used, as no plan that gives the same answer keeps to it
PARALLEL(0): not used, as the degree must be from 1 to 64
LEADING(d: not used

# The rows that a left join keeps cannot be looked up by the other side's keys.
query
SELECT /*+ USE_NL(d) */ COUNT(*) FROM dept@lax d LEFT JOIN emp@syd e ON d.id = e.dept
----
4
---- plan
USE_NL(d): not used

query
SELECT /*+ USE_HASH(b) */ COUNT(*) FROM emp@syd a JOIN emp@syd b ON a.dept = b.dept
----
5
---- plan
fully remote statement
USE_HASH(b): not used, as the statement runs whole at one site
