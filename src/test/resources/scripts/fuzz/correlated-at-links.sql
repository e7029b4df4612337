site there postgres|mariadb|sqlite|h2|duckdb

at there
CREATE TABLE t (id INT, s VARCHAR(20));
INSERT INTO t VALUES (1, 'A'), (2, 'ä'), (3, 'a'), (4, 'a ')

# MariaDB's subquery cache, unless it is off, answers for one text with the result for its twin.
query
SELECT id, (SELECT MAX(i.id) FROM t@there i WHERE i.s = o.s) FROM t@there o
----
1 | 1
2 | 2
3 | 3
4 | 4

# A sort key of long text would get a derived table, which at H2 cannot see the outer row.
query
SELECT id FROM t@there o WHERE EXISTS (
  SELECT SUBSTR(DECODE(i.id, 5, 'abc', NULL, 'def', 6, 'ghi', 'jkl'), 3) AS c FROM t@there i WHERE i.id < o.id
  ORDER BY c OFFSET 2 ROWS FETCH NEXT 4 ROWS ONLY)
----
4
