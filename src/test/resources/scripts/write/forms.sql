site far postgres|mariadb|sqlite writable

at far
CREATE TABLE job (id INTEGER PRIMARY KEY, state VARCHAR(5) DEFAULT 'new', due DATE);
CREATE TABLE tick (n INTEGER DEFAULT 7, m INTEGER);
INSERT INTO job VALUES (1, 'new', '2024-01-01'), (2, 'new', '2024-02-01'), (3, 'new', '2024-03-01'), (4, 'new', NULL);

statement
CREATE TABLE want (id INTEGER, state VARCHAR(5) DEFAULT 'here');
CREATE TABLE extra (id INTEGER, state VARCHAR(5));
INSERT INTO want VALUES (1, 'a'), (2, 'b');
INSERT INTO extra VALUES (2, 'more');
CREATE SYNONYM jobs FOR job@far

# Only the link knows its defaults.
error 0A000
UPDATE job@far SET state = DEFAULT

query
INSERT INTO tick@far VALUES (DEFAULT, 0);
INSERT INTO want DEFAULT VALUES;
SELECT n, state FROM tick@far, want WHERE id IS NULL
----
7 | here

statement count=2
UPDATE jobs j SET state = NVL(e.state, w.state)
FROM want w LEFT JOIN extra e ON e.id = w.id WHERE w.id = j.id

statement count=1
UPDATE jobs SET (state, due) = (SELECT MAX(state), DATE '2025-01-01' FROM want) WHERE id = 4

# Constants are worked out here, so the link needs no such functions.
statement count=1
binds '01.03.2024'
UPDATE job@far SET state = 'late' WHERE due = TO_DATE(?, 'DD.MM.YYYY') AND due < SYSDATE - 30
---- remote postgres,mariadb
far: UPDATE ...

query
SELECT * FROM jobs
----
1 | a | 2024-01-01
2 | more | 2024-02-01
3 | late | 2024-03-01
4 | here | 2025-01-01

# Oracle's DELETE WHERE sees the new values.
statement count=2
MERGE INTO jobs j USING want w ON (j.id = w.id)
WHEN MATCHED THEN UPDATE SET state = w.state DELETE WHERE j.state = 'b'

statement count=2
UPDATE jobs SET state = 'some' WHERE ROWNUM <= 2

statement count=1
DELETE FROM jobs WHERE state = 'some' AND ROWNUM <= 1

query
SELECT COUNT(*), COUNT(CASE WHEN state = 'some' THEN 1 END) FROM jobs
----
2 | 1

error 0A000
DELETE FROM want WHERE ROWNUM <= 1
----
needs a primary key

statement count=300
INSERT /*+ APPEND */ INTO tick@far (m) SELECT * FROM generate_series(1, 300)

query
SELECT SUM(n), SUM(m) FROM tick@far
----
2107 | 45150
