# One link has all the tables, but would compare every pair of rows. The work is then done here.
site db mariadb|sqlite writable

statement
CREATE TABLE people@db (id INTEGER PRIMARY KEY, name VARCHAR(9));
CREATE TABLE visits@db (id INTEGER PRIMARY KEY, person INTEGER);
INSERT INTO people@db SELECT n, 'p' || n FROM generate_series(1, 4000) g (n);
INSERT INTO visits@db SELECT n, 2 * n FROM generate_series(1, 8000) g (n)

at db on=mariadb
ANALYZE TABLE people, visits

at db on=sqlite
ANALYZE

query
SELECT COUNT(*) FROM people@db p WHERE NOT EXISTS (SELECT 1 FROM visits@db v WHERE v.person = p.id)
----
2000
---- not plan
fully remote statement

query
SELECT COUNT(*) FROM people@db p
WHERE p.id = 1 OR EXISTS (SELECT 1 FROM visits@db v WHERE v.person = p.id)
----
2001
---- not plan
fully remote statement

query
SELECT COUNT(*) FROM (SELECT DISTINCT name, id FROM people@db) p
  FULL JOIN (SELECT DISTINCT person FROM visits@db) v ON v.person = p.id
----
10000
---- not plan
fully remote statement

query on=mariadb
WITH named AS (SELECT name, MAX(id) AS id FROM people@db GROUP BY name)
SELECT COUNT(*) FROM named a JOIN named b ON a.name = b.name
----
4000
---- not plan
fully remote statement

# With an index to follow, or few rows to ask for, the loop is the best plan.
query
SELECT COUNT(*) FROM people@db p WHERE NOT EXISTS (SELECT 1 FROM visits@db v WHERE v.id = p.id)
----
0
---- plan
fully remote statement

query
SELECT name FROM people@db p
WHERE id = 3 AND NOT EXISTS (SELECT 1 FROM visits@db v WHERE v.person = p.id)
----
p3
---- plan
fully remote statement
