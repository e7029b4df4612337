statement
CREATE TABLE item (
  id INTEGER PRIMARY KEY,
  code VARCHAR(3) UNIQUE,
  price DECIMAL(5,2) DEFAULT 1 + 0.5 NOT NULL,
  added DATE DEFAULT DATE '2024-01-31');
CREATE TABLE wide (id BIGINT, code VARCHAR(10), price DOUBLE, added TIMESTAMP);
INSERT INTO wide VALUES (7, 'abcd', 1000, TIMESTAMP '2024-01-01 10:00:00'), (3000000000, 'x', 1, NULL)

statement count=2
INSERT INTO item (id, code) VALUES (1, 'a'), (2, '𝄞𝄞𝄞')

statement count=1
binds 3, '2.345'
INSERT INTO item VALUES (?, NULL, ?, DEFAULT)

query
SELECT * FROM item
----
1 | a | 1.50 | 2024-01-31
2 | 𝄞𝄞𝄞 | 1.50 | 2024-01-31
3 | NULL | 2.35 | 2024-01-31

error 23505
INSERT INTO item (id) VALUES (4), (1)

error 23505
INSERT INTO item (id, code) VALUES (4, 'a')

error 23502
INSERT INTO item (id, price) VALUES (4, NULL)
----
price

error 23502
UPDATE item SET price = NULLIF(price, 1.5)
----
price

# A value that does not fit is an error that names its column, by whichever way it comes.
error 22001
INSERT INTO item (id, code) VALUES (4, 'abcd')
----
column "code" of item

error 22001
INSERT INTO item (id, code) VALUES (4, 'abc ')

error 22001
INSERT INTO item (id, code) SELECT id, code FROM wide WHERE id = 7
----
column "code" of item

error 22001
UPDATE item SET code = code || 'xyz'
----
column "code" of item

error 22003
INSERT INTO item (id) SELECT id FROM wide
----
3000000000...column "id" of item

error 22003
INSERT INTO item (id, price) SELECT id, price FROM wide WHERE id = 7
----
column "price" of item

error 22003
UPDATE item SET price = price * 1000
----
column "price" of item

error 22
INSERT INTO item (id, added) VALUES (4, '2024-02-30')
----
column "added"

error 22
INSERT INTO item (id) SELECT code FROM wide
----
column "id" of item

error 22008
INSERT INTO item (id, added) SELECT id, added FROM wide WHERE id = 7
----
time of day...column "added" of item

error 42804
INSERT INTO item (id) SELECT added FROM wide
----
column "id"

error 22001
CREATE TABLE bad (code VARCHAR(2) DEFAULT 'abc')

# An INSERT that reads its own table sees none of its own rows.
statement count=6
INSERT INTO item (id) SELECT id + 10 FROM item UNION ALL SELECT id + 20 FROM item

statement count=1
INSERT INTO item (id, added) SELECT id, TRUNC(added) FROM wide WHERE id = 7

error 23505
CREATE UNIQUE INDEX by_price ON item (price)

statement
CREATE UNIQUE INDEX by_code ON wide (code)

error 23505
INSERT INTO wide (code) VALUES ('x')

statement count=1
DROP INDEX by_code;
INSERT INTO wide (code) VALUES ('x')

statement
CREATE INDEX by_code ON wide (code);
DROP TABLE wide;
CREATE INDEX by_code ON item (added)

statement count=10
TRUNCATE TABLE item
