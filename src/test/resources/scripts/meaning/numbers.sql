# Numbers, times and the shapes of queries have one meaning at every database.
site far postgres|mariadb|sqlite|h2|duckdb|hsqldb

at far on=postgres,sqlite,h2,duckdb,hsqldb
CREATE TABLE sales (id BIGINT PRIMARY KEY, units INTEGER, price DECIMAL(12,2), sold TIMESTAMP, due DATE);

at far on=mariadb
CREATE TABLE sales (id BIGINT PRIMARY KEY, units INTEGER, price DECIMAL(12,2), sold DATETIME, due DATE);

at far
CREATE INDEX by_units ON sales (units);
INSERT INTO sales VALUES (-9223372036854775807, 9, 0.70, '2023-03-12 02:15:00', '1066-10-14');
INSERT INTO sales VALUES (0, 0, 0.10, '2023-03-26 02:15:00', '1582-10-15');
INSERT INTO sales VALUES (5, -4, 0.01, NULL, '0001-01-01');
INSERT INTO sales VALUES (9223372036854775807, NULL, 1234567890.12, NULL, NULL);
CREATE TABLE nothing_sold (units INTEGER);

query
SELECT id, sold, due FROM sales@far
----
-9223372036854775807 | 2023-03-12 02:15:00 | 1066-10-14
0 | 2023-03-26 02:15:00 | 1582-10-15
5 | NULL | 0001-01-01
9223372036854775807 | NULL | NULL

query
SELECT units FROM sales@far WHERE units / 2 > 4
----
9
---- plan postgres,mariadb,sqlite,h2,duckdb
fully remote statement

query
SELECT ROUND(AVG(units), 12), ROUND(AVG(price), 6) FROM sales@far
----
1.666666666667 | 308641972.732500
---- plan postgres,mariadb,sqlite,h2,duckdb
fully remote statement

# In floating point, 0.7 + 0.1 is not 0.8.
query
SELECT COUNT(*) FROM sales@far WHERE id <= 0 HAVING SUM(price) = 0.80
----
2

# An index must not round what it is asked for.
query
SELECT COUNT(*) FROM sales@far WHERE units = -0.01 OR units IN (8.6) OR price = 0.104
----
0

query
SELECT COUNT(*) FROM sales@far WHERE units = 0.4
----
0

error 22012
SELECT SUM(price / units) FROM sales@far

query
SELECT COUNT(CASE WHEN units <> 0 THEN price / units END) FROM sales@far
----
2

error 22003
SELECT MIN(id + 1) FROM sales@far

# The constant is NULL where there is no match, and ON is not WHERE.
query
SELECT a.units, b.mark FROM sales@far a
LEFT JOIN (SELECT id, 'x' AS mark FROM sales@far) b ON b.id = a.id AND a.units > 0
WHERE a.units IS NOT NULL
----
9 | x
0 | NULL
-4 | NULL

# An aggregate gives one row, even where nothing uses its value.
query
SELECT COUNT(*) FROM (SELECT MIN(units) FROM nothing_sold@far UNION ALL SELECT MAX(units) FROM sales@far)
----
2
