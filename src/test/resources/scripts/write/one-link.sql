# A statement that touches one link runs there whole.
site shop postgres|mariadb|sqlite|h2|duckdb|hsqldb writable

at shop
CREATE TABLE stock (id INTEGER PRIMARY KEY, name VARCHAR(5), qty INTEGER DEFAULT 9);
CREATE TABLE delivery (id INTEGER, name VARCHAR(20), qty INTEGER);
INSERT INTO delivery VALUES (1, 'bolt', 10), (4, 'gear', 40), (5, 'flywheel', 50), (6, 'nut    ', 60);

statement count=3
INSERT INTO stock@shop VALUES (1, 'bolt', 1), (2, 'nut', 2), (3, NULL, 3)

statement count=1
binds 2
UPDATE stock@shop SET qty = qty + 100 WHERE id = ?
---- remote postgres,mariadb,h2
shop: UPDATE ...
---- plan postgres,mariadb
UPDATE ... (accessing 'shop')
fully remote statement

statement count=1
UPDATE stock@shop s SET qty = (SELECT d.qty FROM delivery@shop d WHERE d.id = s.id)
WHERE id IN (SELECT id FROM delivery@shop)
---- remote postgres
shop: UPDATE ...

statement count=1
INSERT INTO stock@shop (id) SELECT id FROM delivery@shop WHERE qty = 60
---- remote postgres,mariadb,h2
shop: INSERT INTO ... SELECT ...

statement count=2
MERGE INTO stock@shop s USING (SELECT * FROM delivery@shop WHERE id < 5) d ON (s.id = d.id)
WHEN MATCHED THEN UPDATE SET qty = s.qty + d.qty
WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (d.id, d.qty)
---- plan postgres,mariadb
fully remote statement

statement count=1
DELETE FROM stock@shop WHERE name IS NULL AND qty < 5
---- remote postgres,mariadb,h2
shop: DELETE ...

query
SELECT * FROM stock@shop
----
1 | bolt | 20
2 | nut | 102
4 | NULL | 40
6 | NULL | 9

# Nothing is cut, not even the spaces that most databases drop without a word.
error 22001 on=postgres,mariadb,h2,hsqldb
INSERT INTO stock@shop SELECT id, name, qty FROM delivery@shop WHERE id = 5
----
'flywheel' is too long for column ... of ...@shop

error 22001 on=postgres,mariadb,h2,hsqldb
UPDATE stock@shop SET name = (SELECT name FROM delivery@shop WHERE id = 6)

error 22001 on=postgres,mariadb,h2,hsqldb
INSERT INTO stock@shop VALUES (7, 'nut    ', 1)

error 22003 on=postgres,mariadb,h2,duckdb,hsqldb
UPDATE stock@shop SET qty = qty * 100000000
----
does not fit column

error 23
INSERT INTO stock@shop VALUES (8, 'new', 1), (1, 'twin', 1)

error 21000
MERGE INTO stock@shop s USING delivery@shop d ON (s.id = MOD(d.id, 2))
WHEN MATCHED THEN UPDATE SET qty = d.qty

query
SELECT COUNT(*), SUM(qty) FROM stock@shop
----
4 | 171

statement count=2
CREATE TABLE big@shop AS SELECT id, qty * 1.5 AS more FROM stock@shop WHERE qty > 30

query
SELECT * FROM big@shop
----
2 | 153.0
4 | 60.0

error 22012
CREATE TABLE half@shop AS SELECT 1 / (qty - 9) AS x FROM stock@shop

error 42P01
DROP TABLE half@shop

statement
DROP TABLE big@shop;
ALTER DATABASE LINK shop READ ONLY

error 25006
DELETE FROM stock@shop

error 25006
DROP TABLE stock@shop

statement count=4
ALTER DATABASE LINK shop READ WRITE;
DELETE FROM stock@shop
