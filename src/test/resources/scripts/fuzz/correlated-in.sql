# With a guard or a volatile call in the subquery, DuckDB let one outer row's NULL count for them all.
site there duckdb|postgres

at there
CREATE TABLE items (k VARCHAR(3), v DOUBLE PRECISION);
INSERT INTO items VALUES ('a', NULL), ('b', 5);
CREATE TABLE probes (id INT, k VARCHAR(3), x INT);
INSERT INTO probes VALUES (1, 'a', 10), (2, 'b', 10), (3, 'b', 6), (4, 'b', NULL), (5, 'c', 10), (6, 'c', NULL)

query
SELECT id, x IN (SELECT v * 2 FROM items@there WHERE k = p.k),
  x / 2 IN (SELECT v FROM items@there WHERE k = p.k AND RANDOM() < 2)
FROM probes@there p
----
1 | NULL | NULL
2 | true | true
3 | false | false
4 | NULL | NULL
5 | false | false
6 | false | false

query
SELECT id FROM probes@there p
WHERE x NOT IN (SELECT FIRST_VALUE(v * 2) OVER (ORDER BY v * 3) FROM items@there WHERE k = p.k)
----
3
5
6
