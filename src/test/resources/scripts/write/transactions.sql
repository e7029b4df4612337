site bank postgres|mariadb|sqlite|h2 writable

at bank
CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER);
INSERT INTO account VALUES (1, 100), (2, 200);

statement
CREATE TABLE note (id INTEGER PRIMARY KEY, body VARCHAR(3));
INSERT INTO note VALUES (1, 'one')

# A transaction reads its own writes, also in a join across sites.
query
BEGIN;
UPDATE account@bank SET balance = balance + 1;
SELECT a.balance, n.body FROM account@bank a JOIN note n ON n.id = a.id
----
101 | one

# A statement that fails is undone, and the transaction goes on.
error 23
INSERT INTO account@bank VALUES (3, 1), (1, 1)

error 22012
SELECT 1 / (id - 1) FROM account@bank

error 42P01
SELECT * FROM nothing@bank

# An in-memory database cannot make two sites commit together.
error 0A000
INSERT INTO note VALUES (2, 'two')
----
cannot write to the local database in a transaction that has written to link bank
in-memory
Open a database directory

query
INSERT INTO account@bank VALUES (4, 4);
COMMIT;
SELECT * FROM account@bank
----
1 | 101
2 | 201
4 | 4

query
BEGIN;
DELETE FROM account@bank;
ROLLBACK;
SELECT COUNT(*) FROM account@bank
----
3

statement
BEGIN;
INSERT INTO note VALUES (2, 'two')

error 0A000
DELETE FROM account@bank

error 22001
INSERT INTO note SELECT id + 10, balance || '!' FROM account@bank

error 22012
INSERT INTO note SELECT 12 / (id - 4), 'x' FROM dual, (SELECT 4 AS id FROM dual)

statement
ROLLBACK;
BEGIN;
INSERT INTO note VALUES (2, 'two')

error 23502
INSERT INTO note VALUES (3, 'x'), (NULL, 'y')

query
SELECT id FROM note
----
1
2

# The local database cannot undo one statement alone.
error 23505
INSERT INTO note VALUES (3, 'x'), (1, 'y')

error 25P02
SELECT * FROM note

error 40000
COMMIT

query
SELECT id FROM note
----
1

# A first write that fails costs nothing, and leaves the choice of site open.
statement
BEGIN

error 23505
INSERT INTO note VALUES (1, 'y')

statement count=1
DELETE FROM account@bank WHERE id = 4

error 55006
ALTER SESSION CLOSE DATABASE LINK bank

statement
COMMIT;
ALTER SESSION CLOSE DATABASE LINK bank;
BEGIN READ ONLY

error 25006
DELETE FROM account@bank

error 25006
DELETE FROM note

query
SELECT COUNT(*) FROM account@bank
----
2

statement
ROLLBACK;
SET default_transaction_read_only = on

error 25006
DELETE FROM note

statement
BEGIN

error 25006
DELETE FROM account@bank
