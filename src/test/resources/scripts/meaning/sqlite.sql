site far sqlite writable

at far
CREATE TABLE loose (id INTEGER PRIMARY KEY, n SMALLINT, cost DECIMAL(6,2), any_number NUMERIC, code CHAR(2),
  seen DATETIME, born DATE, yes BOOLEAN, untyped);
INSERT INTO loose VALUES (1, 1, 0.1 + 0.2, 4, 'a ', '2022-08-01T07:00', '2022-08-01', 1, 5);
INSERT INTO loose VALUES (2, 77000000000, 19, 0.125, 'wider', '2022-08-01 09:00:00+02:00', 20220801, 'true', 'five');
INSERT INTO loose VALUES (3, NULL, '2.50', NULL, NULL, 1659337200000, 2459792.5, 0, x'05');
INSERT INTO loose VALUES (4, NULL, NULL, NULL, NULL, '2022-08-01 07:00:00.250', '2022-08-02 00:00:00', NULL, NULL);

query
SELECT * FROM loose@far
----
1 | 1 | 0.30 | 4.000 | a | 2022-08-01 07:00:00 | 2022-08-01 | true | 5
2 | 77000000000 | 19.00 | 0.125 | wider | 2022-08-01 07:00:00 | 2022-08-01 | true | five
3 | NULL | 2.50 | NULL | NULL | 2022-08-01 07:00:00 | 2022-08-01 | false | \x05
4 | NULL | NULL | NULL | NULL | 2022-08-01 07:00:00.25 | 2022-08-02 | NULL | NULL

query
SELECT born, COUNT(*), SUM(cost) FROM loose@far WHERE seen <= TIMESTAMP '2022-08-01 07:00:00' GROUP BY born
----
2022-08-01 | 3 | 21.80
---- plan
fully remote statement

# Values that arrive later widen the types again.
at far
INSERT INTO loose (id, n, cost, born) VALUES (5, 2.5, 123456.789, '2022-08-03 10:00');

query
SELECT n, cost, born FROM loose@far WHERE cost > 20
----
2.5 | 123456.789 | 2022-08-03 10:00:00

at far
INSERT INTO loose (id, n) VALUES (6, 'n/a');

query
SELECT n FROM loose@far WHERE id > 4
----
2.5
n/a

at far
CREATE TABLE written (id INTEGER PRIMARY KEY, any_number NUMERIC, big DECIMAL(20,2), late INTEGER DEFAULT 0.5);

# A column of no declared scale keeps every digit.
statement
INSERT INTO written@far (id, any_number) VALUES (1, 2.375)

query
SELECT any_number, late FROM written@far
----
2.375 | 0.5

error 22003
INSERT INTO written@far (id, big) VALUES (2, 123456789012345678.91)
----
would round

# SQLite itself would take the first row.
error 21000
SELECT id, (SELECT id FROM loose@far) FROM written@far
