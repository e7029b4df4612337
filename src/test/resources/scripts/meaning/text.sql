# Text has one meaning, whatever the column's collation, padding or type.
site far postgres|mariadb|sqlite|h2|duckdb|hsqldb

at far on=postgres
CREATE TABLE towns (id INTEGER PRIMARY KEY, name VARCHAR(12) COLLATE "en-US-x-icu", code CHAR(4));

at far on=mariadb
CREATE TABLE towns (id INTEGER PRIMARY KEY, name VARCHAR(12) CHARACTER SET latin1, code CHAR(4));

at far on=sqlite,duckdb
CREATE TABLE towns (id INTEGER PRIMARY KEY, name VARCHAR(12) COLLATE NOCASE, code CHAR(4));

at far on=h2,hsqldb
CREATE TABLE towns (id INTEGER PRIMARY KEY, name VARCHAR_IGNORECASE(12), code CHAR(4));

at far
CREATE INDEX by_name ON towns (name);
INSERT INTO towns VALUES (1, 'Malmo', 'M'), (2, 'MALMO', 'm'), (3, 'Malmö', 'MO'), (4, 'Malmo ', 'M');
INSERT INTO towns VALUES (5, 'arles', NULL), (6, NULL, 'X'), (7, '', 'X'), (8, 'a_c''s', 'Y');

query
SELECT id FROM towns@far WHERE name = 'Malmo' OR name IN ('', '😀')
----
1
7
---- plan postgres,mariadb,sqlite,h2,duckdb
fully remote statement

query
SELECT id FROM towns@far WHERE name <> 'Malmo' AND name < 'a'
----
2
3
4
7

query
SELECT COUNT(DISTINCT name), MIN(name), MAX(name), COUNT(DISTINCT code) FROM towns@far
----
7 | '' | arles | 5
---- plan postgres,mariadb,sqlite,h2,duckdb
fully remote statement

query
SELECT name, COUNT(*) FROM towns@far WHERE id < 5 GROUP BY name
----
Malmo | 1
MALMO | 1
Malmö | 1
'Malmo ' | 1

# NULL is last ascending and first descending, also under a limit.
query ordered
SELECT id FROM towns@far ORDER BY name LIMIT 3
----
7
2
1

query ordered
SELECT id FROM towns@far ORDER BY name DESC LIMIT 2
----
6
5

# CHAR loses its padding, and NULL joins up as nothing.
query
SELECT id, code || '/' || name || '.', LENGTH(code) FROM towns@far WHERE id IN (1, 5, 6)
----
1 | M/Malmo. | 1
5 | /arles. | NULL
6 | X/. | 1

query
SELECT id FROM towns@far WHERE code = 'M ' OR code = 'm'
----
2

# The underscore is one character, case counts, and the backslash is not special.
query
SELECT id FROM towns@far WHERE name LIKE 'Malm_' OR name LIKE 'a\_c%'
----
1
3

statement
CREATE TABLE wanted (name VARCHAR(12));
INSERT INTO wanted VALUES ('MALMO'), ('arles'), ('a_c''s'), ('Zürich'), ('😀'), ('x' || CHR(0)), ('\')

# Keys find their rows under any collation, and those that the site cannot hold find none.
query
SELECT /*+ USE_NL(t) */ t.id FROM wanted w JOIN towns@far t ON t.name = w.name
----
2
5
8

query
SELECT /*+ DRIVING_SITE(t) */ COUNT(*) FROM wanted w JOIN towns@far t ON t.name = w.name
----
3

# The remote NULL makes NOT IN unknown for every other name.
query
SELECT COUNT(*) FROM wanted WHERE name NOT IN (SELECT name FROM towns@far)
----
0

statement
CREATE TABLE codes (code VARCHAR(6));
INSERT INTO codes VALUES ('m'), ('MO'), ('M '), ('longer')

query
SELECT /*+ DRIVING_SITE(t) */ t.id FROM codes c JOIN towns@far t ON t.code = c.code
----
2
3
