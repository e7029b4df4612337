site pg postgres

site lite sqlite

at pg
CREATE TABLE shares (id int PRIMARY KEY, amount int, ways int, price numeric(22,2), score float8);
INSERT INTO shares VALUES (1, 9, 2, 7654321098765432.01, 'NaN'), (2, 8, 2, 7654321098765432.04, 'Infinity'), (3, -9, 2, NULL, 0.5), (4, 1, 0, NULL, NULL);
CREATE TABLE words (id int, word text COLLATE "en-x-icu");
INSERT INTO words VALUES (1, 'Cow'), (2, 'Yak'), (3, 'ape'), (4, 'cow');
CREATE TABLE years (id int, y int) PARTITION BY RANGE (y);
CREATE TABLE years_past PARTITION OF years FOR VALUES FROM (0) TO (2000);
CREATE TABLE years_other PARTITION OF years DEFAULT;
INSERT INTO years VALUES (1, 1999), (2, NULL), (3, 2030);

at lite
CREATE TABLE sought (word TEXT);
INSERT INTO sought VALUES ('Cow'), ('Yak'), ('ape'), ('cow' || char(0));

query
SELECT id, amount / ways FROM shares@pg WHERE CASE WHEN ways <> 0 THEN amount / ways END > 4
----
1 | 4.500000000000
---- plan
fully remote statement

error 22012
SELECT SUM(amount / ways) FROM shares@pg

query
SELECT id FROM shares@pg WHERE CASE WHEN id > 9 THEN 1 / 0 ELSE id END = 1
----
1

query
SELECT CAST(AVG(price) AS DECIMAL(22,3)) FROM shares@pg
----
7654321098765432.025

query ordered
SELECT id FROM shares@pg ORDER BY score DESC
----
4
1
2
3

query ordered
SELECT word FROM words@pg WHERE word < 'b' ORDER BY word
----
Cow
Yak
ape
---- plan
fully remote statement

query
SELECT w.id FROM words@pg w JOIN sought@lite s ON s.word = w.word
----
1
2
3

query
SELECT /*+ PARALLEL(3) */ id FROM years@pg
----
1
2
3

query
SELECT s.id, w.flag FROM shares@pg s LEFT JOIN (SELECT id, 1 AS flag FROM words@pg) w ON w.id = s.id AND s.amount > 8
WHERE s.id < 3
----
1 | 1
2 | NULL
---- plan
fully remote statement

query
SELECT COUNT(*) FROM (SELECT MAX(id) FROM words@pg WHERE id > 9 UNION ALL SELECT MIN(id) FROM words@pg)
----
2
