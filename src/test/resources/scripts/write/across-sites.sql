site far postgres|mariadb|sqlite|h2|duckdb|hsqldb writable
site other h2

at far
CREATE TABLE account (id INTEGER PRIMARY KEY, owner VARCHAR(5), balance INTEGER);
CREATE TABLE visit (who VARCHAR(5), n INTEGER);
INSERT INTO visit VALUES ('a', 1), ('a', 1), ('A', 2), ('a ', 3), (NULL, 4), ('b', 5);

at other
CREATE TABLE opening (id INTEGER, owner VARCHAR(9), balance INTEGER);
INSERT INTO opening VALUES (1, 'ann', 100), (2, 'bo', 200), (3, 'cy', 300), (4, 'dorothea', 400);

statement
CREATE TABLE moves (id INTEGER, amount INTEGER);
INSERT INTO moves VALUES (1, 5), (3, -300), (9, 7);
CREATE TABLE names (who VARCHAR(5));
INSERT INTO names VALUES ('a'), ('c')

error 22001 on=postgres,mariadb,h2,hsqldb
INSERT INTO account@far SELECT * FROM opening@other
----
'dorothea' is too long for column

statement count=3
INSERT INTO account@far SELECT * FROM opening@other WHERE id < 4

# Only the keys and the amounts travel, and the sum is made at the link.
statement count=2
UPDATE account@far a SET balance = balance + m.amount FROM moves m WHERE m.id = a.id
---- plan
changed at far by their keys

statement count=3
MERGE INTO account@far a USING moves m ON (a.id = m.id)
WHEN MATCHED AND a.balance = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET balance = a.balance + m.amount, owner = UPPER(a.owner)
WHEN NOT MATCHED THEN INSERT (id, balance) VALUES (m.id, m.amount)

query
SELECT * FROM account@far
----
1 | ANN | 110
2 | bo | 200
9 | NULL | 7

statement count=3
UPDATE account@far a SET balance = (SELECT MAX(amount) FROM moves m WHERE m.id = a.id)

query
SELECT id, balance FROM account@far
----
1 | 5
2 | NULL
9 | 7

error 21000
UPDATE account@far a SET balance = o.balance FROM opening@other o WHERE o.id > a.id

at far
CREATE TABLE coded (code VARCHAR(5) PRIMARY KEY, n INTEGER);
INSERT INTO coded VALUES ('a', 1), ('b', 2), ('c', 3);

query
UPDATE coded@far SET n = n * 10 WHERE code IN (SELECT who FROM names);
SELECT SUM(n) FROM coded@far
----
42

# Without a primary key, rows are matched by what the statement reads; texts, exactly.
statement count=2
UPDATE visit@far SET n = n + 10 WHERE who IN (SELECT who FROM names)

statement count=4
UPDATE visit@far v SET n = -n WHERE NOT EXISTS (SELECT 1 FROM names x WHERE x.who = v.who)

query
SELECT * FROM visit@far
----
a | 11
a | 11
A | -2
'a ' | -3
NULL | -4
b | -5

error 21000
UPDATE visit@far v SET n = 0 FROM (SELECT who FROM names UNION ALL SELECT who FROM names) x
WHERE x.who = v.who

# The standard dialect cannot tell 'a' from 'a ', and the count gives that away.
error 40001 on=hsqldb
DELETE FROM visit@far WHERE who IN (SELECT who FROM names)
----
primary key

statement count=2 on=hsqldb
DELETE FROM visit@far WHERE n = 11

statement count=2 on=postgres,mariadb,sqlite,h2,duckdb
DELETE FROM visit@far WHERE who IN (SELECT who FROM names)

statement count=0
DELETE FROM visit@far WHERE EXISTS (SELECT 1 FROM names WHERE who = 'z')

statement count=4
DELETE FROM visit@far WHERE EXISTS (SELECT 1 FROM names WHERE who = 'c')

# A local table, changed by what links hold.
statement count=2
UPDATE moves m SET amount = a.balance * 2 FROM account@far a WHERE a.id = m.id

statement count=4
MERGE INTO moves m USING opening@other o ON (m.id = o.id)
WHEN MATCHED THEN UPDATE SET amount = m.amount + o.balance
WHEN NOT MATCHED THEN INSERT VALUES (o.id, o.balance)

statement count=2
DELETE FROM moves WHERE id NOT IN (SELECT id FROM account@far)

query
SELECT * FROM moves
----
1 | 110
2 | 200
9 | 14

statement count=3
CREATE TABLE joined@far AS SELECT a.id, m.amount FROM account@far a JOIN moves m ON m.id = a.id

query
SELECT SUM(amount) FROM joined@far
----
324
